/* Marks a static function whose loops the compiler vectorises, so that it is built a second time
 * for AVX2 and the loader picks the one that the CPU can run. Both give the same bits, since
 * neither may reorder or fuse arithmetic. What it calls must be inlined to gain. Sanitizers are not
 * yet running when the loader picks. */
#ifndef WP_BASE_VECTORISED_H
#define WP_BASE_VECTORISED_H

#include <stdlib.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(WP_SANITIZED)
#define WP_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define WP_VECTORISED
#endif

#endif
