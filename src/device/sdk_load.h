/* Finds ROCm's libraries at run time: in ROCM_PATH or /opt/rocm, else where the loader looks. They
 * are never unloaded. */
#ifndef WP_DEVICE_SDK_LOAD_H
#define WP_DEVICE_SDK_LOAD_H

#include "base/error.h"
#include "device/sdk_abi.h"

wp_status wp_sdk_load(wp_sdk *sdk, wp_error *err);

/* Starts the GPU runtime, which must come after the SDK has been configured. */
wp_status wp_sdk_start_runtime(wp_error *err);

#endif
