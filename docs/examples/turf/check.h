// The example ends at its first error.
#pragma once

#include <spraybake/spraybake.h>
#include <stdio.h>
#include <stdlib.h>

// For a call that takes `&error` last.
#define CHECK(call)                                                                                                    \
    do {                                                                                                               \
        sb_error error;                                                                                                \
        if ((call) != SB_OK) {                                                                                         \
            fprintf(stderr, "turf: %s\n", error.message);                                                              \
            exit(1);                                                                                                   \
        }                                                                                                              \
    } while (0)
