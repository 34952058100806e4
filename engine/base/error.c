#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(2, 0) static void format_line(sb_error *line, const char *format, va_list arguments) {
    vsnprintf(line->message, sizeof line->message, format, arguments);
    for (char *c = line->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
}

void error_write(sb_error *error, sb_result code, const char *format, ...) {
    if (!error)
        return;
    sb_error line = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    format_line(&line, format, arguments);
    va_end(arguments);
    *error = line;
}

void error_prefix(sb_error *error, const char *format, ...) {
    if (!error)
        return;
    sb_error prefix;
    va_list arguments;
    va_start(arguments, format);
    format_line(&prefix, format, arguments);
    va_end(arguments);
    error_write(error, error->code, "%s: %s", prefix.message, error->message);
}

void error_warn(const warner *to, const char *format, ...) {
    if (!to || !to->warn)
        return;
    sb_error line;
    va_list arguments;
    va_start(arguments, format);
    format_line(&line, format, arguments);
    va_end(arguments);
    to->warn(to->user, line.message);
}

const char *sb_result_name(sb_result result) {
    static const char *const names[] = {"SB_OK",           "SB_ERROR_ARGUMENT", "SB_ERROR_HANDLE", "SB_ERROR_NOT_FOUND",
                                        "SB_ERROR_FORMAT", "SB_ERROR_VERSION",  "SB_ERROR_LIMIT",  "SB_ERROR_IO",
                                        "SB_ERROR_BUSY",   "SB_ERROR_MEMORY",   "SB_ERROR_GL",     "SB_ERROR_HISTORY"};
    return (size_t)result < sizeof names / sizeof *names ? names[result] : "unknown";
}
