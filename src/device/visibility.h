/* The environment variables that hide and reorder GPUs, applied as ROCm's runtimes apply them. */
#ifndef WP_DEVICE_VISIBILITY_H
#define WP_DEVICE_VISIBILITY_H

#include "device/topology.h"

/* The four variables, in the order in which they act; ends with NULL. */
extern const char *const wp_visibility_variables[];

/* Sets each device's ROCr, HIP and OpenCL index, and adds a notice for each variable that does not
 * do what it seems to say. */
wp_status wp_topology_apply_visibility(wp_topology *topology, wp_error *err);

#endif
