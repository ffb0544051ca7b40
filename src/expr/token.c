/* Character classes are spelt out, because <ctype.h> follows the host program's locale. */
#include "expr/token.h"

#include <string.h>

#include "base/text.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_letter(text[length]) || is_digit(text[length]) || text[length] == '.')
        length++;
    return length;
}

static size_t number_length(const char *text)
{
    size_t length = word_length(text);
    bool exponent = text[length - 1] == 'e' || text[length - 1] == 'E';
    if (exponent && (text[length] == '+' || text[length] == '-'))
        length += 1 + word_length(text + length + 1);
    return length;
}

static size_t symbol_length(const char *text)
{
    bool doubled = (*text == '*' || *text == '/') && text[1] == *text;
    if (doubled || (strchr("<>=!", *text) && text[1] == '='))
        return 2;
    return strchr("+-*/%<>&|()[],", *text) ? 1 : 0;
}

wp_token wp_token_at(const char *text)
{
    while (*text == ' ' || *text == '\t' || *text == '\n' || *text == '\r')
        text++;
    if (!*text)
        return (wp_token){ WP_TOKEN_END, text, 0 };
    if (is_letter(*text))
        return (wp_token){ WP_TOKEN_NAME, text, word_length(text) };
    if (is_digit(*text) || (*text == '.' && is_digit(text[1])))
        return (wp_token){ WP_TOKEN_NUMBER, text, number_length(text) };
    if (*text == '$' && is_letter(text[1]))
        return (wp_token){ WP_TOKEN_VARIABLE, text, 1 + word_length(text + 1) };
    size_t length = symbol_length(text);
    if (length)
        return (wp_token){ WP_TOKEN_SYMBOL, text, length };
    int32_t character;
    return (wp_token){ WP_TOKEN_STRAY, text, wp_text_decode(text, &character) };
}
