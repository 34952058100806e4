// The textures of pictures: a stencil's mask, or the colours of a decal.
#pragma once

#include "gpu/gpu.h"
#include "painting/picture.h"

typedef enum picture_use {
    PICTURE_MASK,   // R8: 1 where paint passes
    PICTURE_COLORS, // RGBA16: linear and premultiplied
} picture_use;

// Slot 0 of each use is a blank, for rays with no picture. A software renderer compiles a shader again for each way of
// sampling, so something like a real texture is always bound.
enum { PICTURE_SLOTS = 16 };

typedef struct picture_slot {
    GLuint texture;
    uint64_t hash;
    uint64_t bytes;
    uint64_t batch; // the serial number of the last batch that used it
} picture_slot;

// The textures of the pictures that were used last. A zeroed one is empty.
typedef struct picture_cache {
    picture_slot slots[2][PICTURE_SLOTS];
    uint64_t budget, bytes; // only the pictures of a single ray may pass it
} picture_cache;

// False if the picture would replace one that this batch uses, or not fit the budget beside those. NULL always fits.
bool picture_cache_has_room(const picture_cache *cache, const picture *picture, picture_use use, uint64_t batch);
// Makes the texture if need be. NULL gives slot 0.
sb_result picture_cache_need(picture_cache *cache, const gpu *gl, const picture *picture, picture_use use,
                             uint64_t batch, uint32_t *index, sb_error *error);
void picture_cache_free(picture_cache *cache, const gpu *gl);
