#include "base/version.h"

const char wp_version_text[] = WP_VERSION;
