// Packs the islands of several UV layouts into one square. Each island is turned and scaled as a whole, so that all
// have the same texels to a metre.
#pragma once

#include "geometry/mesh.h"

// The caller frees the arrays, whatever the result.
typedef struct repacking {
    uint32_t *islands; // for each triangle
    float *reductions; // for each island: how many of its old texels lie along a side of a new one
    uint32_t island_count;
    float gutter; // texels between islands
} repacking;

// Each part of the mesh is one layout, and has vertices of its own. `texels` has each vertex's old place, in texels.
// Writes each vertex's place in a square of `side` texels to `uvs`. False when out of memory.
bool repack_islands(const mesh *mesh, const vec2s *texels, int side, vec2s *uvs, repacking *made);
