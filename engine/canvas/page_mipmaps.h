// Rebuilds the mipmaps of changed pages, with three dispatches at most for each bank however many canvases share it.
#pragma once

#include "base/error.h"
#include "canvas/canvas.h"

// A zeroed one is ready; its GL objects are made on first use.
typedef struct page_mipmaps {
    GLuint program, buffer;
    ARRAY(uint32_t) blocks;
} page_mipmaps;

// The canvases share one bank.
sb_result page_mipmaps_update(page_mipmaps *mipmaps, canvas *const *canvases, size_t count, sb_error *error);
void page_mipmaps_free(page_mipmaps *mipmaps, const gpu *gl);
