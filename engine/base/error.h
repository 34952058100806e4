// Filling in an sb_error.
#pragma once

#include "base/printf_like.h"

#include <spraybake/base.h>

// Returns from the calling function if `call` fails.
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        sb_result tried = (call);                                                                                      \
        if (tried != SB_OK)                                                                                            \
            return tried;                                                                                              \
    } while (0)

// Writes the message as one line: control characters in users' text become '?'. `error` may be NULL.
PRINTF_LIKE(3, 4) void error_write(sb_error *error, sb_result code, const char *format, ...);

// The same, with `code` as its value. A macro, so that static analysis sees that the value is a failure.
#define error_set(error, code, ...) (error_write(error, code, __VA_ARGS__), (sb_result)(code))
#define error_memory(error) error_set(error, SB_ERROR_MEMORY, "out of memory")

// Whether a host's struct came from the sb_make_ function of this release.
#define error_is_def(def) ((def) && (def)->size == sizeof *(def))
#define error_check_def(def, error)                                                                                    \
    (error_is_def(def) ? SB_OK                                                                                         \
                       : error_set(error, SB_ERROR_ARGUMENT, "a definition must come from its sb_make_ function"))

// For work that goes on after a failure: the earlier result if that is one, otherwise the later.
static inline sb_result error_first(sb_result earlier, sb_result later) {
    return earlier != SB_OK ? earlier : later;
}

// Puts the text and ": " before the message that `error` holds.
PRINTF_LIKE(2, 3) void error_prefix(sb_error *error, const char *format, ...);

// Where warnings go.
typedef struct warner {
    void (*warn)(void *user, const char *message);
    void *user;
} warner;

PRINTF_LIKE(2, 3) void error_warn(const warner *to, const char *format, ...);
