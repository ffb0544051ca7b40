/* Any bytes as a rocprof input file, repacked and as written. It is refused with its name, or it
 * gives a plan that fits the slots and reads back as itself. */
#include <string.h>

#include "base/text.h"
#include "plan/plan.h"

static const wp_arch *open_arch(void)
{
    static wp_catalog *catalog;
    static const wp_arch *arch;
    wp_error err;
    if (!arch && (wp_catalog_open(NULL, &catalog, &err) != WP_OK ||
                  wp_catalog_arch(catalog, "gfx942", &arch, &err) != WP_OK))
        abort();
    return arch;
}

/* Writes the plan of the text as 'pmc:' lines, or returns false. */
static bool replan(const char *text, size_t length, bool as_written, wp_out *out)
{
    wp_plan_request request = { .arch = open_arch(), .channels = 16, .as_written = as_written };
    wp_plan plan = { 0 };
    wp_error err;
    wp_status status = wp_plan_add_pmc_text(&request, "input", text, length, &err);
    if (status != WP_OK && !wp_text_starts(err.message, "input"))
        abort();
    if (status == WP_OK)
        status = wp_plan_build(&request, &plan, &err);
    size_t block_count;
    const wp_block *blocks = wp_arch_blocks(request.arch, &block_count);
    for (size_t p = 0; p < plan.pass_count; p++) {
        for (size_t b = 0; b < block_count; b++)
            if (plan.passes[p].slots_used[b] > blocks[b].slots)
                abort();
        wp_pass_write_pmc(&plan.passes[p], out);
    }
    wp_plan_free(&plan);
    wp_plan_request_free(&request);
    return status == WP_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int as_written = 0; as_written < 2; as_written++) {
        wp_out first = { 0 }, second = { 0 };
        if (replan(size ? (const char *)data : "", size, as_written, &first) && first.length &&
            (!replan(first.text, first.length, true, &second) || first.length != second.length ||
             memcmp(first.text, second.text, first.length) != 0))
            abort();
        wp_out_free(&first);
        wp_out_free(&second);
    }
    return 0;
}
