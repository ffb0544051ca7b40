#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(wp_error *err, const char *text)
{
    size_t used = strlen(err->message);
    size_t length = strnlen(text, sizeof err->message - 1 - used);
    memcpy(err->message + used, text, length);
    err->message[used + length] = '\0';
}

void wp_error_set(wp_error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
}

void wp_error_set_errno(wp_error *err, const char *format, ...)
{
    char buffer[128];
    const char *reason = strerror_r(errno, buffer, sizeof buffer);
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    append(err, ": ");
    append(err, reason);
}

void wp_error_prefix(wp_error *err, const char *format, ...)
{
    wp_error old = *err;
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    append(err, old.message);
}
