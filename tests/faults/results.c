#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/vec.h"
#include "faults.h"

#define KEPT "kept"

typedef int visit_fn(const char *path, const struct stat *info, int kind, struct FTW *place);

static result_files *listed;

static void visit(const char *folder, visit_fn *fn)
{
    if (nftw(folder, fn, 8, FTW_PHYS) != 0)
        give_up(folder);
}

static int list_one(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)place;
    if (listed->n == WP_COUNT(listed->at))
        return -1;
    result_file *file = &listed->at[listed->n++];
    snprintf(file->path, sizeof file->path, "%s", path);
    file->checksum = 0;
    if (kind != FTW_F)
        return 0;
    unsigned char bytes[16384];
    int fd = open(path, O_RDONLY);
    for (ssize_t got; (got = read(fd, bytes, sizeof bytes)) > 0;)
        file->checksum = crc32(file->checksum, bytes, (unsigned)got);
    return close(fd);
}

void results_list(result_files *out)
{
    listed = out;
    out->n = 0;
    visit(RESULTS, list_one);
}

const result_file *results_find(const result_files *files, const char *path)
{
    for (size_t i = 0; i < files->n; i++)
        if (strcmp(files->at[i].path, path) == 0)
            return &files->at[i];
    return NULL;
}

static int copy_one(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)place;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, RESULTS "%s", path + strlen(KEPT));
    if (kind == FTW_D)
        return mkdir(copy, 0777);
    int from = open(path, O_RDONLY), to = open(copy, O_WRONLY | O_CREAT, 0666);
    bool whole = sendfile(to, from, NULL, (size_t)info->st_size) == info->st_size;
    close(from);
    close(to);
    return whole ? 0 : -1;
}

void results_lend(void)
{
    if (rename(RESULTS, KEPT) != 0)
        give_up(RESULTS);
    visit(KEPT, copy_one);
}

void results_take_back(void)
{
    wp_error err;
    if (wp_folder_remove(RESULTS, &err) != WP_OK || rename(KEPT, RESULTS) != 0)
        give_up(KEPT);
}

static void reopen(int fd, int flags)
{
    char link[32], path[PATH_MAX] = "", copy[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    const char *kept =
        readlink(link, path, sizeof path - 1) > 0 ? strstr(path, "/" KEPT "/") : NULL;
    if (kept)
        snprintf(copy, sizeof copy, RESULTS "%s", kept + strlen("/" KEPT));
    int own = open(kept ? copy : link, flags & O_ACCMODE);
    if (own < 0 || lseek(own, lseek(fd, 0, SEEK_CUR), SEEK_SET) < 0 || dup2(own, fd) < 0)
        give_up(path);
    close(own);
}

void results_reopen(void)
{
    for (int fd = STDOUT_FILENO, flags; fd < FIRST_OWN_FD; fd++)
        if ((flags = fcntl(fd, F_GETFL)) >= 0)
            reopen(fd, flags);
}
