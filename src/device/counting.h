/* Counts the work of whole GPUs, whoever runs it, through rocprofiler-sdk's device counting
 * service.
 *
 * Use it from one thread of a process that does nothing else and ends with _exit. The SDK can be
 * set up only once, keeps its lock on the GPUs until the process ends, aborts on errors and waits
 * without a time limit. So nothing here is ever freed. */
#ifndef WP_DEVICE_COUNTING_H
#define WP_DEVICE_COUNTING_H

#include "catalog/counter.h"

/* Counters that one GPU can count at the same time. */
typedef struct wp_counter_set wp_counter_set;

/* From here on, GPU i is the one with kfd_ids[i]. */
wp_status wp_counting_open(const uint32_t *kfd_ids, size_t count, wp_error *err);

/* Counters that the SDK lacks are left out, and `*unknown` then names one of them. */
wp_status wp_counting_prepare(size_t index, const wp_counter *const *counters, size_t count,
                              const wp_counter_set **out, const char **unknown, wp_error *err);

/* A GPU counts one set at a time, from zero. */
wp_status wp_counting_start(const wp_counter_set *set, wp_error *err);
wp_status wp_counting_stop(const wp_counter_set *set, wp_error *err);

/* For each counter the sum of its instances since the start; missing if it was left out. `*reads`
 * grows by the calls that this took. */
wp_status wp_counting_read(const wp_counter_set *set, double *values, uint64_t *reads,
                           wp_error *err);

/* Whether the driver would let this process count the work of others: it has CAP_PERFMON. */
bool wp_counting_is_privileged(void);

#endif
