/* For the portable program only: functions that glibc gained after 2.28, and that code compiled on
 * Debian 12 calls. They are declared here because the headers would rename them. */
#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CURRENT_FOLDER = -100, NO_FOLLOW = 0x100 }; /* AT_FDCWD, AT_SYMLINK_NOFOLLOW */

/* On 64-bit Linux the kernel's struct stat is glibc's, and the "64" names are the same calls. */
int stat(const char *path, void *out), lstat(const char *path, void *out), fstat(int fd, void *out);
int stat64(const char *path, void *out) __attribute__((alias("stat")));
int lstat64(const char *path, void *out) __attribute__((alias("lstat")));
int fstat64(int fd, void *out) __attribute__((alias("fstat")));
void arc4random_buf(void *out, size_t size);
uint32_t arc4random(void);

int stat(const char *path, void *out)
{
    return (int)syscall(SYS_newfstatat, CURRENT_FOLDER, path, out, 0);
}

int lstat(const char *path, void *out)
{
    return (int)syscall(SYS_newfstatat, CURRENT_FOLDER, path, out, NO_FOLLOW);
}

int fstat(int fd, void *out)
{
    return (int)syscall(SYS_fstat, fd, out);
}

/* For libevent. Like glibc's, it has no way to fail but to end the program. */
void arc4random_buf(void *out, size_t size)
{
    for (char *at = out, *end = at + size; at < end;) {
        long count = syscall(SYS_getrandom, at, (size_t)(end - at), 0);
        if (count < 0 && errno != EINTR)
            __builtin_abort();
        at += count > 0 ? count : 0;
    }
}

uint32_t arc4random(void)
{
    uint32_t value = 0;
    arc4random_buf(&value, sizeof value);
    return value;
}
