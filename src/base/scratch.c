#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

/* Pieces start on a page of their own, so that releasing one gives its room back. */
static uint64_t whole_pages(size_t length)
{
    return ((uint64_t)length + 4095) / 4096 * 4096;
}

static wp_status fail_to_write(wp_error *err)
{
    return wp_fail(err, WP_IO,
                   "cannot write scratch data in %s: %s; set TMPDIR to a folder with room, or "
                   "raise --memory",
                   wp_temporary_folder(), strerror(errno));
}

static wp_status open_file(wp_scratch *scratch, wp_error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/waveprof-XXXXXX", wp_temporary_folder());
    scratch->fd = mkostemp(path, O_CLOEXEC);
    scratch->end = 0;
    if (scratch->fd < 0)
        return fail_to_write(err);
    unlink(path);
    return WP_OK;
}

/* This waits until more room is wanted, since holes are slow to punch and most pieces are released
 * just before the file is closed. Where none can be punched, closing gives the room back. */
static void give_room_back(wp_scratch *scratch)
{
    for (; scratch->released.n; scratch->released.n--) {
        const wp_scratch_piece *piece = &scratch->released.at[scratch->released.n - 1];
        (void)fallocate(scratch->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                        (off_t)piece->offset, (off_t)whole_pages(piece->length));
    }
}

static void close_file(wp_scratch *scratch)
{
    close(scratch->fd);
    free(scratch->released.at);
    memset(&scratch->released, 0, sizeof scratch->released);
}

wp_status wp_scratch_put(wp_scratch *scratch, const void *bytes, size_t length, uint64_t *offset,
                         wp_error *err)
{
    pthread_mutex_lock(&scratch->lock);
    wp_status status = scratch->pieces ? WP_OK : open_file(scratch, err);
    if (status == WP_OK) {
        give_room_back(scratch);
        scratch->pieces++;
        *offset = scratch->end;
        scratch->end += whole_pages(length);
    }
    pthread_mutex_unlock(&scratch->lock);
    if (status == WP_OK && !wp_write_at(scratch->fd, bytes, length, *offset)) {
        status = fail_to_write(err);
        wp_scratch_release(scratch, *offset, length);
    }
    return status;
}

void wp_scratch_release(wp_scratch *scratch, uint64_t offset, size_t length)
{
    pthread_mutex_lock(&scratch->lock);
    if (--scratch->pieces == 0)
        close_file(scratch);
    else
        (void)WP_PUSH(scratch->released, (wp_scratch_piece){ offset, length });
    pthread_mutex_unlock(&scratch->lock);
}

wp_status wp_scratch_get(const wp_scratch *scratch, void *bytes, size_t length, uint64_t offset,
                         wp_error *err)
{
    errno = EIO;
    if (wp_read_at(scratch->fd, bytes, length, offset) != (int64_t)length)
        return wp_fail_errno(err, "cannot read scratch data back from %s", wp_temporary_folder());
    return WP_OK;
}
