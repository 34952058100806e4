// The files that were read, which nothing may replace.
#pragma once

#include "base/array.h"
#include "base/memory.h"
#include "base/platform_paths.h"

#include <spraybake/base.h>

// The identity finds a file that was renamed since, and the path one that another program has written anew.
typedef struct input_file {
    char *path; // the real one
    file_identity identity;
} input_file;

// All zero is empty.
typedef struct inputs {
    ARRAY(input_file) files;
    // inputs_add sets it, so that the core, which reads no such files, links without inputs.c.
    sb_result (*check)(const struct inputs *inputs, const char *path, sb_error *error);
} inputs;

// These copy what is not there yet, and are false when out of memory. The first passes over a path that leads nowhere.
bool inputs_add_path(inputs *inputs, const char *path);
bool inputs_add(inputs *inputs, const input_file *files, size_t count);

// Fails if the path leads to one of the files.
static inline sb_result inputs_check_output(const inputs *inputs, const char *path, sb_error *error) {
    return inputs && inputs->check ? inputs->check(inputs, path, error) : SB_OK;
}

static inline void inputs_free(inputs *inputs) {
    for (size_t i = 0; i < inputs->files.count; i++)
        memory_free(inputs->files.items[i].path);
    memory_free(inputs->files.items);
    *inputs = (struct inputs){0};
}
