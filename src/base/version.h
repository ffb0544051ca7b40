#ifndef WP_BASE_VERSION_H
#define WP_BASE_VERSION_H

/* The release, such as "0.1.0"; CMakeLists.txt sets it. */
extern const char wp_version_text[];

#endif
