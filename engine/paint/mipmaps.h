// Rebuilds the parts of a canvas's mipmaps that lie over its stale cells.
#pragma once

#include "paint/canvas.h"

// A zeroed one is ready; its GL objects are made on first use.
typedef struct mipmapper {
    GLuint program, buffer;
    cell_list blocks[2];
} mipmapper;

sb_result mipmaps_update(mipmapper *mipmapper, const canvas *canvas, sb_error *error);
void mipmaps_free(mipmapper *mipmapper, const gpu *gl);
