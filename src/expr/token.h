/* Splits a formula into tokens. Splitting cannot fail: what makes no token is WP_TOKEN_STRAY. */
#ifndef WP_EXPR_TOKEN_H
#define WP_EXPR_TOKEN_H

#include <stdbool.h>
#include <string.h>

typedef enum {
    WP_TOKEN_END,
    WP_TOKEN_NUMBER,   /* anything that starts like one, such as 12abc */
    WP_TOKEN_NAME,     /* it may hold dots; keywords are names too */
    WP_TOKEN_VARIABLE, /* $ and a name */
    WP_TOKEN_SYMBOL,
    WP_TOKEN_STRAY,
} wp_token_kind;

typedef struct {
    wp_token_kind kind;
    const char *text; /* within the formula, so not ended by a NUL */
    size_t length;
} wp_token;

/* The first token at or after `text`. */
wp_token wp_token_at(const char *text);

static inline wp_token wp_token_after(wp_token token)
{
    return wp_token_at(token.text + token.length);
}

static inline bool wp_token_is(wp_token token, const char *text)
{
    return *token.text == *text && !strncmp(token.text, text, token.length) && !text[token.length];
}

#endif
