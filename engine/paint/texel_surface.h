// A site is the point of a surface that one texel shows, with its normals. Sites are worked out on the CPU a tile at
// a time, and the latest tiles are kept on the GPU, so that the UV pass costs the same however dense the mesh is.
#pragma once

#include "base/error.h"
#include "geometry/texel_map.h"
#include "gpu/gpu.h"

enum {
    TEXEL_SURFACE_SLOTS = 512,
    TEXEL_SURFACE_HELD =
        TEXEL_SURFACE_SLOTS / 2, // the most tiles that may be fetched between two calls of texel_surface_release
    TEXEL_SURFACE_IN_TILE = TEXEL_TILE * TEXEL_TILE,
};

// Normals are octahedral, in two signed 16-bit numbers.
typedef struct site {
    vec3s position;
    uint32_t normal;
} site;

typedef struct texel_surface_slot {
    const surface *surface;
    uint32_t tile;
    uint16_t cells; // a bit for each of the tile's cells that has any site, row by row
    uint64_t held;
} texel_surface_slot;

// A zeroed one is empty.
typedef struct texel_surface {
    // RGBA32UI, a `site`, and R32UI, the triangle's own normal. A slot is a row, in which a tile goes cell by cell.
    GLuint points, faces;
    texel_surface_slot slots[TEXEL_SURFACE_SLOTS];
    uint32_t oldest;
    uint64_t round;
    uint32_t owners[TEXEL_SURFACE_IN_TILE], tile_faces[TEXEL_SURFACE_IN_TILE];
    site tile_points[TEXEL_SURFACE_IN_TILE];
} texel_surface;

// Makes the textures, if that is still to do.
sb_result texel_surface_prepare(texel_surface *texel_surface, const gpu *gl, sb_error *error);
void texel_surface_free(texel_surface *texel_surface, const gpu *gl);

// Lets the tiles that were fetched so far be replaced.
void texel_surface_release(texel_surface *texel_surface);
// `slot` is where the tile was last time, or any slot's number, and becomes where it is now.
void texel_surface_fetch(texel_surface *texel_surface, const gpu *gl, const texel_map *map, uint32_t tile,
                         uint16_t *slot);
