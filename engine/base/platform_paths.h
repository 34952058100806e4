// What the operating system knows of a path, whatever its spelling.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// It stays the same when a file is renamed or linked. A later file may get the same number, but not the same time.
typedef struct file_identity {
    uint64_t device, number, time;
} file_identity;

// The absolute path, with every link followed and no "." or "..". Free it. NULL on failure, and errno tells why.
char *platform_real_path(const char *path);
// Of the file that the path leads to. On failure errno tells why.
bool platform_identify(const char *path, file_identity *identity);
