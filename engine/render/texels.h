// A material's images, decoded and with mipmaps, ready to upload. No GL.
#pragma once

#include "scene/model.h"

// Which images make a texture. With `detail`, the texels are the x and y of the first (a normal map) and the green
// and blue of the second (roughness and metalness), so that one look-up gets all four. Either may be -1.
typedef struct texel_recipe {
    bool detail;
    int first, second;
} texel_recipe;

typedef struct texels {
    uint8_t *rgba; // each level after the last; free it
    int width, height, levels;
} texels;

// An image that cannot be decoded counts as absent.
sb_result texels_make(texels *made, const model_look *look, texel_recipe recipe, sb_error *error);

static inline int texels_side(int side, int level) {
    return side >> level ? side >> level : 1;
}
