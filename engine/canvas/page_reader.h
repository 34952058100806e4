// Reading pages back from the GPU, many at a time, through a pixel buffer. The copies are queued together, so there is
// one wait for all of them, and none if they are collected later.
#pragma once

#include "base/error.h"
#include "canvas/canvas.h"

// A zeroed one is empty.
typedef struct readback {
    GLuint buffer;
    size_t capacity, count; // pages
    GLsync fence;
} readback;

// Each page takes PAGE_SIDE rows of PAGE_SIDE texels of four values, of which the finish uses the first two.
enum { READBACK_PAGE_VALUES = PAGE_TEXELS * 4 };

// Forgets earlier pages, and makes room for this many. False when out of memory.
bool readback_begin(readback *readback, const gpu *gl, size_t pages);
// The slot has this channel. Of a page, only the texels of canvas_page_rect are defined.
void readback_add(readback *readback, const gpu *gl, page_slot slot, page_channel channel);
// Call it after the last page if readback_is_ready is to be asked.
void readback_fence(readback *readback, const gpu *gl);
bool readback_is_ready(const readback *readback, const gpu *gl);
// Waits for the pages, and gives them in order. NULL when out of memory; otherwise unmap them.
const uint16_t *readback_map(const readback *readback, const gpu *gl);
void readback_unmap(const readback *readback, const gpu *gl);
void readback_free(readback *readback, const gpu *gl);

// Copies a rectangle of a mip level, as four values for each texel. Level L, up to 6, has ceil(side / 2^L) texels a
// side, each the mean of those that it covers. Bare pages, and a NULL canvas, read as zeros.
sb_result readback_rect(const canvas *canvas, page_channel channel, int level, texel_rect rect, uint16_t *texels,
                        sb_error *error);
