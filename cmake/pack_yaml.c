/* Usage: pack_yaml OUTPUT FILE...
 *
 * Run by the build. It writes a C file that defines wp_embedded_trees (base/embedded.h), and so
 * also turns a YAML syntax error in data/ into a build error. */
#include <stdio.h>

#include "format/yaml_pack.h"

static void write_literal(wp_out *out, const char *bytes, size_t length)
{
    wp_out_puts(out, "    \"");
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\' || byte == '?')
            wp_out_printf(out, "\\%03o", byte);
        else
            wp_out_putc(out, (char)byte);
    }
    wp_out_puts(out, "\",\n");
}

static wp_status write_tree(wp_out *out, const char *path, wp_error *err)
{
    wp_arena arena = { 0 };
    wp_out packed = { 0 };
    const wp_yaml *root;
    wp_status status = wp_yaml_read(&arena, path, &root, err);
    if (status == WP_OK) {
        wp_yaml_pack(&packed, root);
        write_literal(out, packed.text, packed.length);
    }
    wp_arena_free(&arena);
    return wp_out_close(&packed, status, err);
}

int main(int argc, char **argv)
{
    wp_error err;
    wp_out out = { 0 };
    wp_status status = argc > 1 ? wp_out_open_file(&out, argv[1], &err)
                                : wp_fail(&err, WP_BAD_USAGE, "usage: pack_yaml OUTPUT FILE...");
    if (status == WP_OK) {
        wp_out_puts(&out, "#include \"base/embedded.h\"\n"
                          "const char *const wp_embedded_trees[] = {\n");
        for (int i = 2; i < argc && status == WP_OK; i++)
            status = write_tree(&out, argv[i], &err);
        wp_out_puts(&out, "};\n");
        status = wp_out_close(&out, status, &err);
    }
    if (status != WP_OK)
        fprintf(stderr, "%s\n", err.message);
    return status != WP_OK;
}
