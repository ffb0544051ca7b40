/* From a set's name to its metrics. */
#include <string.h>
#include <strings.h>

#include "base/out.h"
#include "catalog/set.h"
#include "plan/request.h"

static wp_status refuse_unknown(const wp_set *sets, size_t count, const char *name, wp_error *err)
{
    wp_names known = { 0 };
    for (size_t i = 0; i < count; i++)
        wp_names_add(&known, sets[i].name);
    const char *nearest = wp_names_nearest(&known, name);
    if (nearest)
        wp_error_set(err, "there is no set '%s'; did you mean %s?", name, nearest);
    else
        wp_error_set(err, "there is no set '%s'; --list-sets lists them", name);
    wp_names_free(&known);
    return WP_BAD_USAGE;
}

static wp_status add_metrics(wp_plan_request *request, const wp_set *set, wp_error *err)
{
    wp_out absent = { 0 };
    wp_status status = WP_OK;
    for (size_t i = 0; status == WP_OK && i < set->metric_count; i++) {
        if (!set->metrics[i]->formula)
            wp_out_printf(&absent, "%s%s", absent.length ? ", " : "", set->metrics[i]->key);
        status = wp_plan_add_metric(request, set->metrics[i], err);
    }
    if (status == WP_OK && !wp_out_text(&absent))
        status = wp_fail_memory(err);
    if (status == WP_OK && absent.length)
        status = wp_notices_add(&request->notices, err, "metric-absent",
                                "the set %s goes without what %s cannot measure: %s", set->name,
                                request->arch->name, absent.text);
    wp_out_free(&absent);
    return status;
}

wp_status wp_plan_add_set(wp_plan_request *request, const char *name, wp_error *err)
{
    const wp_set *sets;
    size_t count;
    WP_TRY(wp_arch_sets(request->arch, &request->arena, &sets, &count, err));
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(sets[i].name, name) != 0)
            continue;
        request->wants_roofline |= strcmp(sets[i].name, WP_ROOFLINE_SET) == 0;
        return add_metrics(request, &sets[i], err);
    }
    return refuse_unknown(sets, count, name, err);
}
