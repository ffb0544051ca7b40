/* Files that the build puts into the binary (cmake/Embed.cmake). Each list is in name order and
 * ends with an entry whose path is NULL. */
#ifndef WP_BASE_EMBEDDED_H
#define WP_BASE_EMBEDDED_H

typedef struct {
    const char *path;       /* from the project's root, such as "data/metrics/l2.yaml" */
    const char *text, *end; /* `end` points at a NUL */
} wp_embedded;

/* The YAML files in the folders of data/. */
extern const wp_embedded wp_embedded_data[];

/* For each of those, its tree as format/yaml_pack.h has it (cmake/PackYaml.cmake). */
extern const char *const wp_embedded_trees[];

/* The OpenCL sources in src/collect/kernels. */
extern const wp_embedded wp_embedded_kernels[];

/* data/export/schema.sql. */
extern const wp_embedded wp_embedded_schema[];

/* The style, frame and script of the HTML report, from web/page. */
extern const wp_embedded wp_embedded_web[];

#endif
