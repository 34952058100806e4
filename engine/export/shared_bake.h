// Draws one member into shared maps, a square block at a time. The maps come straight from the member's textures, and
// the paint from patches of its canvas: a rectangle for each island that reaches into the block.
#pragma once

#include "export/shared_maps.h"

// A triangle of the joined mesh that is in a block, or near it.
typedef struct shared_reach {
    uint32_t block, island, triangle;
} shared_reach;

typedef struct shared_patch {
    uint32_t block, island;
    size_t first, end; // in `reaches`
    vec2s low, high;   // around its triangles, in the maps
    vec2s footprint;   // of a texel of the maps, in those of the request's level
    canvas_request request;
    uint8_t *covered; // which of the request's texels the island touches; NULL if they all count
} shared_patch;

typedef struct shared_bake {
    shared_maps *shared;
    uint32_t member;
    int side; // of a block, in texels
    // Both are sorted by block, and then by island.
    ARRAY(shared_reach) reaches;
    ARRAY(shared_patch) patches;
} shared_bake;

// Reads the member's vertex data, and lists its patches. The maps are open. Always close it.
sb_result shared_bake_open(shared_bake *bake, shared_maps *shared, uint32_t member, sb_error *error);
// One that is all zero is allowed.
void shared_bake_close(shared_bake *bake);

// Allocates the arrays of a patch's request. False when out of memory.
bool shared_bake_prepare(const shared_bake *bake, shared_patch *patch);
// Draws the block of these patches, which have been read, and frees their arrays. Threads may draw different blocks,
// and different members, together. False when out of memory.
bool shared_bake_block(const shared_bake *bake, const bake_library *library, shared_patch *patches, size_t count);
