#include "run/memory_trace.h"

static int rising(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_copies(const void *left, const void *right)
{
    const wp_memory_copy *a = left, *b = right;
    int order = rising(a->start_ns, b->start_ns);
    order = order ? order : rising(a->end_ns, b->end_ns);
    return order ? order : rising(a->direction, b->direction);
}

/* Until the totals are known, their place holds the order of recording. */
static int compare_changes(const void *left, const void *right)
{
    const wp_memory_change *a = left, *b = right;
    int order = rising(a->time_ns, b->time_ns);
    return order ? order : rising(a->total_bytes, b->total_bytes);
}

typedef struct {
    wp_names addresses;
    WP_VEC(wp_memory_change) live; /* for each address; a free where nothing is */
    uint64_t *totals;              /* for each agent */
    WP_VEC(wp_memory_change) settled;
} ledger;

static bool book(ledger *l, wp_memory_change change)
{
    l->totals[change.agent] += change.is_free ? -change.bytes : change.bytes;
    change.total_bytes = l->totals[change.agent];
    return WP_PUSH(l->settled, change);
}

static bool settle_change(ledger *l, const wp_memory_change *change, size_t *unmatched)
{
    uint32_t slot = wp_names_add_bytes(&l->addresses, &change->address, sizeof change->address);
    if (slot == WP_NONE ||
        (slot >= l->live.n && !WP_PUSH(l->live, (wp_memory_change){ .is_free = true })))
        return false;
    wp_memory_change before = l->live.at[slot];
    l->live.at[slot] = *change;
    *unmatched += change->is_free && before.is_free;
    /* An address that is given out again was freed, whether or not that was recorded. */
    if (!before.is_free) {
        before.is_free = true;
        before.time_ns = change->time_ns;
        if (!book(l, before))
            return false;
    }
    return change->is_free || book(l, *change);
}

bool wp_memory_trace_settle(wp_memory_trace *trace, size_t *unmatched)
{
    *unmatched = 0;
    if (trace->copies.n)
        qsort(trace->copies.at, trace->copies.n, sizeof(wp_memory_copy), compare_copies);
    for (size_t i = 0; i < trace->changes.n; i++)
        trace->changes.at[i].total_bytes = i;
    if (trace->changes.n)
        qsort(trace->changes.at, trace->changes.n, sizeof(wp_memory_change), compare_changes);
    ledger l = { .totals = wp_calloc(wp_names_count(&trace->names), sizeof *l.totals) };
    bool ok = l.totals;
    /* An allocation that failed, like a free of nothing, has no address. */
    for (size_t i = 0; ok && i < trace->changes.n; i++)
        ok = !trace->changes.at[i].address || settle_change(&l, &trace->changes.at[i], unmatched);
    free(trace->changes.at);
    trace->changes.at = l.settled.at;
    trace->changes.n = l.settled.n;
    trace->changes.capacity = l.settled.capacity;
    wp_names_free(&l.addresses);
    free(l.live.at);
    free(l.totals);
    return ok;
}

void wp_memory_trace_free(wp_memory_trace *trace)
{
    wp_names_free(&trace->names);
    free(trace->copies.at);
    free(trace->changes.at);
    *trace = (wp_memory_trace){ 0 };
}
