// The grooves that a material's normal map shows, such as the joints between bricks.
#pragma once

#include "scene/scene.h"

enum { RELIEF_MAPS = 4 };

typedef struct relief_map {
    const uint8_t *file; // the image's bytes, which name it
    uint8_t *pixels;     // RGBA, or NULL if it could not be decoded
    int width, height;
} relief_map;

// The normal maps that were read last, decoded. A zeroed one is empty.
typedef struct relief {
    relief_map maps[RELIEF_MAPS];
    uint32_t decoded;
} relief;

// See sb_groove_depth. `hit` is on `shape`, and its triangle is one of that shape's.
float relief_groove_depth(relief *relief, const scene *scene, const shape *shape, const sb_hit *hit, float reach);
void relief_free(relief *relief);
