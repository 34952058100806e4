// What the fuzz targets share. Each fuzz_*.c is one target, and defines the first two functions. libfuzzer.c or
// seeded.c drives it.
#pragma once

#include "base/array.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

// Calls fuzz_add_seed for each good input.
void fuzz_make_seeds(void);
// Aborts if a promise is broken. True if the reader accepted the input.
bool fuzz_run(const uint8_t *bytes, size_t size);

enum { FUZZ_MOST_BYTES = 32768 };

#define REQUIRE(promise) ((promise) ? (void)0 : fuzz_broken(__FILE__, __LINE__, #promise))
#define REQUIRE_OK(call)                                                                                               \
    do {                                                                                                               \
        sb_error error = {0};                                                                                          \
        if ((call) != SB_OK)                                                                                           \
            fuzz_broken(__FILE__, __LINE__, error.message);                                                            \
    } while (0)

__attribute__((noreturn)) void fuzz_broken(const char *file, int line, const char *promise);

typedef struct fuzz_input {
    uint8_t *bytes;
    size_t size;
} fuzz_input;

// The bytes are copied.
void fuzz_add_seed(const void *bytes, size_t size);
// Adds each file that matches a pattern such as "tests/import/*.dae". There must be one.
void fuzz_add_seed_files(const char *pattern);
// Makes them on the first call.
const fuzz_input *fuzz_seeds(size_t *count);

// Replaces the file.
void fuzz_write(const char *path, const void *bytes, size_t size);
bool fuzz_starts_with(const uint8_t *bytes, size_t size, const char *text);

// Makes one edit, which `random` fixes, and returns the new size. `bytes` has room for FUZZ_MOST_BYTES. Edits to text
// keep its syntax, and take their words and values from the seeds, which are thus the dictionary.
size_t fuzz_mutate(uint8_t *bytes, size_t size, uint64_t random);
