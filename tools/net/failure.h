// Failing with a message, in the library's manner.
#pragma once

#include <spraybake/base.h>
#include <stdio.h>

// Fills `error`, which must not be NULL, and has `result` as its value.
#define NET_FAIL(error, result, ...)                                                                                   \
    (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), (error)->code = (result))

#define NET_OUT_OF_MEMORY(error) NET_FAIL(error, SB_ERROR_MEMORY, "out of memory")

#define NET_TRY(call)                                                                                                  \
    do {                                                                                                               \
        sb_result net_outcome = (call);                                                                                \
        if (net_outcome != SB_OK)                                                                                      \
            return net_outcome;                                                                                        \
    } while (0)
