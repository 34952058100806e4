// Finding and opening a model's files: itself, and the buffers, material libraries and textures that it names.
#pragma once

#include "import/source.h"

#include <assimp/cfileio.h>
#include <stdio.h>

// The path of the file that a model in `folder` calls `name`, or NULL. Free it. The name may come from another machine:
// its slashes, letter case, URL escapes and leading folders need not match.
char *sidecar_find(const char *folder, const char *name);

// What follows the last slash of either kind.
const char *sidecar_base_name(const char *path);

// A file's content, less any UTF-8 byte-order mark.
typedef struct sidecar_stream {
    FILE *stream;
    long start;
    size_t size;
} sidecar_stream;

// On failure errno tells why.
bool sidecar_open(sidecar_stream *file, const char *path);

// Lets assimp open files in that way.
typedef struct sidecar_files {
    struct aiFileIO io;
    const model_file *source;
    char missing[256]; // a material library that was asked for in vain, or ""
} sidecar_files;

void sidecar_start(sidecar_files *files, const model_file *source);
// Warns of a missing material library, which assimp passes over in silence.
void sidecar_warn(const sidecar_files *files);
