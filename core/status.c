#include "tileprof/status.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/text.h"

void tp_error_set(tp_error *err, const char *format, ...)
{
    if (!err)
        return;
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
}

void tp_error_prefix(tp_error *err, const char *format, ...)
{
    if (!err)
        return;
    const tp_error inner = *err;
    va_list args;
    va_start(args, format);
    /* A long path must not push out the cause. */
    vsnprintf(err->message, sizeof err->message / 2, format, args);
    va_end(args);
    tp_text_append(err->message, sizeof err->message, ": %s", inner.message);
}
