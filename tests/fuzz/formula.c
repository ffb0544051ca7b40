/* Any text as a formula. It either parses, within the limits and to the same node each time, or
 * fails with its place. */
#include <string.h>

#include "base/text.h"
#include "catalog/selection.h"
#include "expr/parse.h"

/* Nodes stay for as long as the catalogue does. */
enum { INPUTS_PER_CATALOGUE = 2000 };

static const wp_arch *open_arch(void)
{
    static wp_catalog *catalog;
    static unsigned inputs;
    wp_error err;
    const wp_arch *arch;
    if (inputs++ % INPUTS_PER_CATALOGUE == 0) {
        wp_catalog_free(catalog);
        if (wp_catalog_open(NULL, &catalog, &err) != WP_OK)
            abort();
    }
    if (wp_catalog_arch(catalog, "gfx942", &arch, &err) != WP_OK)
        abort();
    return arch;
}

static bool holds(const wp_arch *arch, const char *text)
{
    const wp_formula_place place = { "input", 1, 1 };
    const wp_node *node, *again;
    wp_error err;
    if (wp_arch_parse(arch, text, place, &node, &err) != WP_OK)
        return !node && wp_text_starts(err.message, "input:");
    wp_names counters = { 0 };
    bool sound = wp_formula_counters(arch, node, WP_PER_CYCLE, &counters, &err) == WP_OK &&
                 wp_arch_parse(arch, text, place, &again, &err) == WP_OK && again == node &&
                 node->height <= WP_FORMULA_MAX_HEIGHT && node->size <= WP_FORMULA_MAX_SIZE;
    wp_names_free(&counters);
    return sound;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup(size ? (const char *)data : "", size);
    if (!text || !holds(open_arch(), text))
        abort();
    free(text);
    return 0;
}
