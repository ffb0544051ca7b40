/* Names that are made from other names. */
#include <string.h>

#include "base/out.h"
#include "catalog/internal.h"

char *wp_make_key(wp_arena *arena, const char *text)
{
    char *key = wp_arena_strdup(arena, text);
    if (!key)
        return NULL;
    size_t length = 0;
    for (; *text; text++) {
        char c = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9'))
            key[length++] = c;
        else if (length > 0 && key[length - 1] != '_')
            key[length++] = '_';
    }
    if (length > 0 && key[length - 1] == '_')
        length--;
    key[length] = '\0';
    return length ? key : wp_arena_strdup(arena, "untitled");
}

/* A title is the user's text, and must not lead out of the folder or pass the limit of a name. */
char *wp_make_file_name(wp_arena *arena, const char *id, const char *title)
{
    int length = (int)wp_min(strlen(title), 200);
    while (length > 0 && (title[length] & 0xC0) == 0x80)
        length--;
    char *name = wp_arena_printf(arena, "%s%s%.*s.csv", id, length ? "_" : "", length, title);
    for (char *c = name; c && *c; c++)
        if ((unsigned char)*c <= ' ' || *c == '/')
            *c = '_';
    return name;
}

char *wp_replace_all(wp_arena *arena, const char *text, const char *token, const char *replacement)
{
    wp_out out = { 0 };
    for (const char *next; (next = strstr(text, token)); text = next + strlen(token)) {
        wp_out_write(&out, text, (size_t)(next - text));
        wp_out_puts(&out, replacement);
    }
    wp_out_puts(&out, text);
    const char *whole = wp_out_text(&out);
    char *copy = whole ? wp_arena_strdup(arena, whole) : NULL;
    wp_out_free(&out);
    return copy;
}
