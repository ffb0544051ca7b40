/* What one process did with memory while it ran: its copies, and how much it held on each agent. */
#ifndef WP_RUN_MEMORY_TRACE_H
#define WP_RUN_MEMORY_TRACE_H

#include "base/names.h"

/* Agents and directions are numbers in the trace's `names`. */
typedef struct {
    uint64_t start_ns, end_ns;
    uint32_t direction, from, to;
    double bytes; /* missing if not recorded */
} wp_memory_copy;

/* An allocation or a free, with what the agent holds after it. */
typedef struct {
    uint64_t time_ns, address;
    uint64_t bytes, total_bytes;
    uint32_t agent;
    bool is_free;
} wp_memory_change;

typedef struct {
    const char *path, *node;
    uint32_t rank;  /* the MPI rank, or WP_NONE */
    wp_names names; /* "GPU 0", "CPU 0", "HOST_TO_DEVICE" */
    WP_VEC(wp_memory_copy) copies;
    WP_VEC(wp_memory_change) changes;
} wp_memory_trace;

typedef WP_VEC(wp_memory_trace) wp_memory_traces;

/* Sorts both lists by time, and works out the totals. A free is recorded without agent or size, so
 * it takes those of the live allocation at its address; if there is none it is dropped, and counted
 * in `unmatched`. False when memory runs out. */
bool wp_memory_trace_settle(wp_memory_trace *trace, size_t *unmatched);

void wp_memory_trace_free(wp_memory_trace *trace);

#endif
