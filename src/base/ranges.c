#include "base/ranges.h"

#include <inttypes.h>
#include <string.h>

#include "base/number.h"

enum { MOST_WRITTEN = 8 };

static bool take(const char **text, const char *sign)
{
    *text += strspn(*text, " ");
    bool found = strncmp(*text, sign, strlen(sign)) == 0;
    *text += found ? strlen(sign) : 0;
    return found;
}

static bool take_number(const char **text, uint64_t *out)
{
    const char *digits = *text + strspn(*text, " ");
    *text = digits + strspn(digits, "0123456789");
    return wp_number_parse_u64(digits, (size_t)(*text - digits), out);
}

static bool take_range(const char **text, wp_range *out)
{
    bool above = take(text, ">"), below = !above && take(text, "<");
    bool inclusive = take(text, "=");
    uint64_t number;
    if (!take_number(text, &number))
        return false;
    out->first = out->last = number;
    if (!inclusive && ((above && number == UINT64_MAX) || (below && number == 0)))
        *out = (wp_range){ 1, 0, out->word };
    else if (above)
        *out = (wp_range){ number + !inclusive, UINT64_MAX, out->word };
    else if (below)
        *out = (wp_range){ 0, number - !inclusive, out->word };
    else if (take(text, "-") || take(text, ":") || take(text, ".."))
        return take_number(text, &out->last) && out->last >= number;
    return true;
}

wp_status wp_ranges_parse(const wp_strings *words, const char *option, wp_ranges *out,
                          wp_error *err)
{
    for (size_t i = 0; i < words->n; i++) {
        const char *text = words->at[i];
        bool valid;
        do {
            wp_range range = { .word = words->at[i] };
            valid = take_range(&text, &range);
            if (valid && !WP_PUSH(*out, range))
                return wp_fail_memory(err);
        } while (valid && take(&text, ","));
        if (!valid || *text)
            return wp_fail(err, WP_BAD_USAGE,
                           "%s takes numbers such as 12, rising ranges such as 3-9, or bounds "
                           "such as '> 5', not '%s'",
                           option, words->at[i]);
    }
    return WP_OK;
}

bool wp_ranges_add(wp_ranges *set, uint64_t number)
{
    if (set->n) {
        wp_range *last = &set->at[set->n - 1];
        if (number >= last->first && (number <= last->last || number - last->last == 1)) {
            last->last = number > last->last ? number : last->last;
            return true;
        }
    }
    return WP_PUSH(*set, (wp_range){ number, number, NULL });
}

static int compare_ranges(const void *a, const void *b)
{
    uint64_t x = ((const wp_range *)a)->first, y = ((const wp_range *)b)->first;
    return (x > y) - (x < y);
}

void wp_ranges_tidy(wp_ranges *set)
{
    if (!set->n)
        return;
    qsort(set->at, set->n, sizeof *set->at, compare_ranges);
    size_t kept = 0;
    for (size_t i = 0; i < set->n; i++) {
        wp_range range = set->at[i], *last = kept ? &set->at[kept - 1] : NULL;
        if (range.first > range.last)
            continue;
        if (!last || (range.first > last->last && range.first - last->last > 1))
            set->at[kept++] = range;
        else if (range.last > last->last)
            last->last = range.last;
    }
    set->n = kept;
}

bool wp_ranges_overlap(const wp_ranges *set, uint64_t first, uint64_t last)
{
    size_t low = 0, high = set->n;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (set->at[middle].last < first)
            low = middle + 1;
        else
            high = middle;
    }
    return first <= last && low < set->n && set->at[low].first <= last;
}

void wp_ranges_write(wp_out *out, const wp_ranges *set)
{
    for (size_t i = 0; i < wp_min(set->n, MOST_WRITTEN); i++) {
        wp_out_printf(out, "%s%" PRIu64, i ? ", " : "", set->at[i].first);
        if (set->at[i].last > set->at[i].first)
            wp_out_printf(out, "-%" PRIu64, set->at[i].last);
    }
    if (set->n > MOST_WRITTEN)
        wp_out_printf(out, " and others up to %" PRIu64, set->at[set->n - 1].last);
}
