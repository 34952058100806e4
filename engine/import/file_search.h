// Finding and opening a model's files: itself, and the buffers, material libraries and textures that it names.
#pragma once

#include <spraybake/base.h>
#include <stdio.h>

#define FILE_SEARCH_MAX_BYTES ((size_t)4 << 30) // of a file that is read whole

// The real path of the file that a model in `folder` calls `name`, or NULL. Free it. The name may come from another
// machine: its slashes, letter case, URL escapes and leading folders need not match. Only named_file.c calls this.
char *file_search_find(const char *folder, const char *name, bool only_inside);
// Whether the file is in the folder or below it. Both paths must be real ones, as must `folder` with `only_inside`.
bool file_search_is_inside(const char *folder, const char *path);

// What follows the last slash of either kind.
const char *file_search_base_name(const char *path);

// A file's content, less any UTF-8 byte-order mark.
typedef struct file_content {
    FILE *stream;
    long start;
    size_t size;
} file_content;

// Errors give the cause alone. Close the stream.
sb_result file_search_open(file_content *file, const char *path, sb_error *error);
// Reads all of that content, adding a zero byte that `size` does not count. Free `bytes`.
sb_result file_search_read(const char *path, uint8_t **bytes, size_t *size, sb_error *error);
