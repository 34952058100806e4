// A buffer through which squares of a texture go to the CPU. The copies are queued together, so there is one wait
// for all of them, and none if they are collected later.
#pragma once

#include "base/error.h"
#include "gpu/gpu.h"

// A zeroed one is empty.
typedef struct download {
    GLuint buffer;
    size_t capacity, size; // bytes
    GLsync fence;
} download;

// Forgets earlier squares, and makes room for this many bytes.
sb_result download_begin(download *download, const gpu *gl, size_t bytes, sb_error *error);
// Call it after the last square if download_is_ready is to be asked.
void download_fence(download *download, const gpu *gl);
bool download_is_ready(const download *download, const gpu *gl);
// Waits for the squares, and gives them in order. Unless it fails, end with download_unmap.
sb_result download_map(const download *download, const gpu *gl, const uint16_t **texels, sb_error *error);
void download_unmap(const download *download, const gpu *gl);
void download_free(download *download, const gpu *gl);
