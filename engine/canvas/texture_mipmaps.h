// Rebuilds the mipmaps of a canvas that is a plain texture. A host samples those at any level, with no limit near a
// chart's border, so the coarse levels leave out the cells that are on no chart.
#pragma once

#include "base/error.h"
#include "canvas/canvas.h"

// Squares of a texture, each with its column in the lower half and its row in the upper.
typedef ARRAY(uint32_t) square_list;

// A zeroed one is ready; its GL objects are made on first use.
typedef struct texture_mipmaps {
    GLuint program, buffer;
    square_list blocks[2];
} texture_mipmaps;

// Over the canvas's changed cells.
sb_result texture_mipmaps_update(texture_mipmaps *mipmaps, canvas *canvas, sb_error *error);
void texture_mipmaps_free(texture_mipmaps *mipmaps, const gpu *gl);
