// Packs the triangle of each texel of a page for the UV pass. A cell inside one triangle needs nothing for each texel.
// Any other gets a block: a byte for each texel, which picks from the cell's own list of triangles.
#pragma once

#include "paint/gpu_mesh.h"
#include "shaders/paint/constants.glsl"

typedef struct cell_blocks {
    uint32_t owners[TEXEL_TILE * TEXEL_TILE]; // from texel_map_tile
    uint32_t words[PAGE_CELLS * (CELL_INDEX_WORDS + TEXEL_CELL * TEXEL_CELL)];
    uint32_t count; // of those words
} cell_blocks;

// Turns the owners into words, and fills in the page's cells with addresses that count from the first word.
sb_result cell_blocks_build(cell_blocks *blocks, gpu_meshes *meshes, const shape *shape, page_triangles *page,
                            sb_error *error);
