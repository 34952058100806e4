// A material's images, decoded and with mipmaps, ready to upload. No GL.
#pragma once

#include "scene/model_look.h"

// Which images make a texture. With `detail`, the texels are the x and y of the first (a normal map) and the green
// and blue of the second (roughness and metalness), so that one look-up gets all four. Either may be -1.
typedef struct texture_source {
    bool detail;
    int first, second;
} texture_source;

typedef struct mip_chain {
    uint8_t *rgba; // all levels, largest first; the caller frees it
    int width, height, levels;
} mip_chain;

// An image that cannot be decoded counts as absent.
sb_result mip_chain_create(mip_chain *made, const model_look *look, texture_source source, sb_error *error);

static inline int mip_chain_side(int side, int level) {
    return side >> level ? side >> level : 1;
}
