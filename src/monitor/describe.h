/* From a key to the description of its field. Private to this folder. */
#ifndef WP_MONITOR_DESCRIBE_H
#define WP_MONITOR_DESCRIBE_H

#include "monitor/field.h"

/* `key` is spelled as the catalogue has it, and must last as long as the fields. */
wp_status wp_field_describe(wp_fields *fields, const char *key, wp_field *out, wp_error *err);

#endif
