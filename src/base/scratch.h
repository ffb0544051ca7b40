/* Room on disk for what the memory budget cannot hold: one file under TMPDIR, which has no name,
 * so that nothing is left behind however the process ends. It is open only while it holds
 * something. All functions are safe from any thread. */
#ifndef WP_BASE_SCRATCH_H
#define WP_BASE_SCRATCH_H

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "base/vec.h"

typedef struct {
    uint64_t offset;
    size_t length;
} wp_scratch_piece;

/* An empty one is { .lock = PTHREAD_MUTEX_INITIALIZER }. */
typedef struct {
    pthread_mutex_t lock;
    int fd;
    size_t pieces;
    uint64_t end;
    WP_VEC(wp_scratch_piece) released; /* since the last piece was stored */
} wp_scratch;

/* Stores a piece, and says where it is. Each piece is released once. */
wp_status wp_scratch_put(wp_scratch *scratch, const void *bytes, size_t length, uint64_t *offset,
                         wp_error *err);
void wp_scratch_release(wp_scratch *scratch, uint64_t offset, size_t length);

/* Reads any part of a piece. */
wp_status wp_scratch_get(const wp_scratch *scratch, void *bytes, size_t length, uint64_t offset,
                         wp_error *err);

#endif
