/* A 64-bit fingerprint. It is stored in summaries, so it must never change. */
#ifndef WP_BASE_HASH_H
#define WP_BASE_HASH_H

#include <stdint.h>
#include <string.h>

/* Folds one more number into a fingerprint, which may start as anything. */
static inline uint64_t wp_hash_add(uint64_t hash, uint64_t number)
{
    hash = (hash * 31 + number + 1) * UINT64_C(0xbf58476d1ce4e5b9);
    hash = (hash ^ hash >> 29) * UINT64_C(0x94d049bb133111eb);
    return hash ^ hash >> 32;
}

static inline uint64_t wp_hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    return wp_hash_add(hash, 0);
}

static inline uint64_t wp_hash_double(uint64_t hash, double number)
{
    uint64_t bits = 0;
    if (!__builtin_isnan(number))
        memcpy(&bits, &number, sizeof bits);
    return wp_hash_add(hash + !bits * __builtin_isnan(number), bits);
}

#endif
