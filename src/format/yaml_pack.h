/* A YAML tree as bytes that turn back into the tree about ten times faster than its text does.
 * The build packs the catalogue, so that no command waits for a YAML parser. */
#ifndef WP_FORMAT_YAML_PACK_H
#define WP_FORMAT_YAML_PACK_H

#include "base/out.h"
#include "format/yaml.h"

void wp_yaml_pack(wp_out *out, const wp_yaml *node);

/* Only for what wp_yaml_pack wrote: nothing is checked. The bytes and the texts of `source` must
 * outlive the tree. NULL when memory runs out. */
const wp_yaml *wp_yaml_unpack(wp_arena *arena, wp_yaml_source source, const char *bytes);

#endif
