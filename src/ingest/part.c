#include "ingest/part.h"

#include <string.h>

#include "base/text.h"

void wp_part_free(wp_part *part)
{
    free(part->files.at);
    wp_system_free(&part->system);
    wp_notices_free(&part->notices);
    *part = (wp_part){ 0 };
}

void wp_parts_free(wp_parts *parts)
{
    for (size_t i = 0; i < parts->n; i++)
        wp_part_free(&parts->at[i]);
    free(parts->at);
    *parts = (wp_parts){ 0 };
}

bool wp_is_level_name(const char *pass)
{
    return wp_text_starts(pass, "SQ") && strstr(pass, "_LEVEL") &&
           !pass[strspn(pass, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_")];
}

const char *wp_part_label(const wp_part *part, wp_arena *arena)
{
    if (part->rank == WP_NONE)
        return part->node;
    return wp_arena_printf(arena, "%s%srank_%u", part->node, *part->node ? "/" : "", part->rank);
}
