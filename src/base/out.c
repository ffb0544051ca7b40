#include "base/out.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/number.h"
#include "base/vec.h"

enum { FLUSH_BYTES = 64 * 1024 };

wp_status wp_out_open_fd(wp_out *out, int fd, const char *name, wp_error *err)
{
    *out = (wp_out){ .fd = fd, .name = strdup(name) };
    return out->name ? WP_OK : wp_fail_memory(err);
}

/* Unlike mkstemp this honours the umask, so the file gets the permissions that users expect. */
static int create_temporary(wp_out *out)
{
    size_t size = strlen(out->name) + 48;
    char *path = malloc(size);
    int fd = -1;
    for (unsigned attempt = 0; path && fd < 0; attempt++) {
        snprintf(path, size, "%s.%ld-%u.part", out->name, (long)getpid(), attempt);
        fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (fd < 0 && errno != EEXIST) {
            free(path);
            path = NULL;
        }
    }
    out->temporary = path;
    return fd;
}

wp_status wp_out_open_file(wp_out *out, const char *path, wp_error *err)
{
    /* A rename would replace a device, a pipe or a link, instead of writing through it. */
    struct stat info;
    bool exists = stat(path, &info) == 0, in_place = exists && !S_ISREG(info.st_mode);
    bool linked = exists && !in_place && lstat(path, &info) == 0 && S_ISLNK(info.st_mode);
    *out = (wp_out){ .name = linked ? realpath(path, NULL) : strdup(path) };
    if (out->name)
        out->fd = in_place ? open(path, O_WRONLY | O_CLOEXEC) : create_temporary(out);
    if (!out->name || out->fd < 0) {
        wp_status status = wp_fail_errno(err, "%s: cannot write", path);
        wp_out_free(out);
        return status;
    }
    out->owns_fd = true;
    return WP_OK;
}

void wp_out_fail(wp_out *out, int error)
{
    if (!out->error)
        out->error = error;
}

static void drain(wp_out *out)
{
    if (!out->error && !wp_write_all(out->fd, out->text, out->length))
        out->error = errno;
    out->length = 0;
}

/* Makes room for `length` more bytes and a NUL. */
static bool reserve(wp_out *out, size_t length)
{
    if (out->name && out->length >= FLUSH_BYTES)
        drain(out);
    size_t needed = out->length + length + 1;
    if (!out->error && needed > out->capacity) {
        out->text = wp_vec_grow(out->text, &out->capacity, wp_max(needed, 256), 1);
        if (needed > out->capacity)
            out->error = ENOMEM;
    }
    return !out->error;
}

void wp_out_write(wp_out *out, const void *bytes, size_t length)
{
    if (length && reserve(out, length)) {
        memcpy(out->text + out->length, bytes, length);
        out->length += length;
    }
}

void wp_out_puts(wp_out *out, const char *text)
{
    wp_out_write(out, text, strlen(text));
}

void wp_out_putc(wp_out *out, char c)
{
    if (reserve(out, 1))
        out->text[out->length++] = c;
}

void wp_out_repeat(wp_out *out, const char *text, size_t times)
{
    size_t length = strlen(text);
    while (times--)
        wp_out_write(out, text, length);
}

void wp_out_printf(wp_out *out, const char *format, ...)
{
    for (size_t room = 200; reserve(out, room);) {
        va_list args;
        va_start(args, format);
        int length = wp_vsnprintf(out->text + out->length, room + 1, format, args);
        va_end(args);
        if (length < 0) {
            out->error = errno;
        } else if ((size_t)length <= room) {
            out->length += (size_t)length;
            return;
        }
        room = (size_t)length;
    }
}

void wp_out_number(wp_out *out, double value)
{
    if (reserve(out, WP_NUMBER_BYTES))
        out->length += wp_number_format(out->text + out->length, value);
}

const char *wp_out_text(wp_out *out)
{
    if (!reserve(out, 0))
        return NULL;
    out->text[out->length] = '\0';
    return out->text;
}

wp_status wp_out_flush(wp_out *out, wp_error *err)
{
    if (out->name)
        drain(out);
    if (!out->error)
        return WP_OK;
    if (out->error == ENOMEM || !out->name)
        return wp_fail_memory(err);
    errno = out->error;
    return wp_fail_errno(err, "%s: cannot write", out->name);
}

wp_status wp_out_close(wp_out *out, wp_status so_far, wp_error *err)
{
    wp_status status = so_far == WP_OK ? wp_out_flush(out, err) : so_far;
    if (status == WP_OK && out->owns_fd) {
        out->owns_fd = false;
        if (close(out->fd) != 0 || (out->temporary && rename(out->temporary, out->name) != 0)) {
            status = wp_fail_errno(err, "%s: cannot write", out->name);
        } else {
            free(out->temporary);
            out->temporary = NULL;
        }
    }
    wp_out_free(out);
    return status;
}

void wp_out_free(wp_out *out)
{
    if (out->owns_fd)
        close(out->fd);
    if (out->temporary)
        unlink(out->temporary);
    free(out->temporary);
    free(out->name);
    free(out->text);
    *out = (wp_out){ 0 };
}
