/* Counting happens in a child process, since the SDK can crash or hang, and gives a GPU's counters
 * back only when its process ends. The parent says what to count and finds the readings in shared
 * memory; a byte over a socket starts a round, and another answers it. The child is forked, so the
 * parent must have no other thread. */
#ifndef WP_MONITOR_SAMPLER_H
#define WP_MONITOR_SAMPLER_H

#include "base/process.h"
#include "monitor/packing.h"

enum { WP_REASON_BYTES = 512, WP_SAMPLER_PATIENCE_MS = 500 };

/* In shared memory. */
typedef struct {
    bool wanted;                  /* set by the parent for each round */
    bool failed;                  /* then none of the readings counts */
    char reason[WP_REASON_BYTES]; /* why; or, without a failure, why some readings are missing */
} wp_sampler_slot;

typedef struct {
    uint32_t kfd_id;
    const wp_packing *packing;
    wp_sampler_slot *slot;
    double *readings;
} wp_sampler_gpu;

/* In shared memory. */
typedef struct {
    _Atomic uint32_t calling; /* the GPU for which the child is in the SDK, or WP_NONE */
    bool unavailable;         /* it could not count at all; every slot says why */
    uint64_t reads;           /* calls that read counters, by this child and those before it */
    double cpu_s;             /* likewise */
} wp_sampler_state;

/* Set the first four members, with the `kfd_id` and `packing` of each GPU; zero the rest. */
typedef struct {
    wp_sampler_gpu *gpus;
    size_t gpu_count;
    double window_s;
    bool verbose; /* the SDK may write to standard error */

    wp_sampler_state *state;
    size_t shared_bytes;
    pid_t pid; /* 0 once the child is gone */
    bool connected;
    int socket; /* readable when a round has ended, or the child has */
} wp_sampler;

wp_status wp_sampler_init(wp_sampler *sampler, wp_error *err);
void wp_sampler_free(wp_sampler *sampler);

/* Starts a round for the GPUs that are `wanted`, and first a child if there is none. */
wp_status wp_sampler_request(wp_sampler *sampler, wp_error *err);

/* Once the socket is readable: whether the round has ended, as against the child. */
bool wp_sampler_answered(wp_sampler *sampler);

/* Ends the child, and says how it ended. It is given `patience_ms` to stop counting. */
wp_process_end wp_sampler_stop(wp_sampler *sampler, int patience_ms);

#endif
