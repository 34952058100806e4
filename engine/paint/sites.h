// A site is the point of a surface that one texel shows, with its normals. Sites are worked out on the CPU a tile at
// a time, and the latest tiles are kept on the GPU, so that the UV pass costs the same however dense the mesh is.
#pragma once

#include "base/error.h"
#include "geometry/texel_map.h"
#include "gpu/gpu.h"

enum {
    SITES_SLOTS = 512,
    SITES_HELD = SITES_SLOTS / 2, // the most tiles that may be fetched between two calls of sites_release
    SITES_IN_TILE = TEXEL_TILE * TEXEL_TILE,
};

// Normals are octahedral, in two signed 16-bit numbers.
typedef struct site {
    vec3s position;
    uint32_t normal;
} site;

typedef struct sites_slot {
    const surface *surface;
    uint32_t tile;
    uint16_t cells; // a bit for each of the tile's cells that has any site, row by row
    uint64_t held;
} sites_slot;

// A zeroed one is empty.
typedef struct sites {
    // RGBA32UI, a `site`, and R32UI, the triangle's own normal. A slot is a row, in which a tile goes cell by cell.
    GLuint points, faces;
    sites_slot slots[SITES_SLOTS];
    uint32_t oldest;
    uint64_t round;
    uint32_t owners[SITES_IN_TILE], tile_faces[SITES_IN_TILE];
    site tile_points[SITES_IN_TILE];
} sites;

// Makes the textures, if that is still to do.
sb_result sites_prepare(sites *sites, const gpu *gl, sb_error *error);
void sites_free(sites *sites, const gpu *gl);

// Lets the tiles that were fetched so far be replaced.
void sites_release(sites *sites);
// `slot` is where the tile was last time, or any slot's number, and becomes where it is now.
void sites_fetch(sites *sites, const gpu *gl, const texel_map *map, uint32_t tile, uint16_t *slot);
