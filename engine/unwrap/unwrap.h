// From a mesh to a surface: checks its UV sets, and keeps a fit one or generates its own. No GL.
#pragma once

#include "geometry/surface.h"

#include <spraybake/world.h>

// A material's maps: those of mesh_map, and then these.
enum { UNWRAP_COLOR_MAP = MESH_MAPS, UNWRAP_NORMAL_MAP, UNWRAP_MAPS };

typedef struct unwrap_def {
    vec3s scale;
    sb_uv_policy policy;
    float density;    // texels a metre
    int texture_size; // above 0: the canvas is this square, whatever the density
    int max_size;     // texels a side, up to 65,536
    // If this is set, a canvas that follows the density is made at least as fine as the mesh's textures. It gives the
    // width and height of each of a material's maps, or zeros.
    void (*texture_sizes)(const void *textures, uint32_t material, vec2s sizes[UNWRAP_MAPS]);
    const void *textures;
} unwrap_def;

// The mesh has passed mesh_check. A canvas that follows the density has sides of 80 or more; they are multiples of 16,
// unless it matches a texture. Neither time nor memory follows the canvas's area. SB_ERROR_FORMAT if no triangle has an
// area. The result is the same on every run; threads may call it together.
sb_result unwrap_surface(const mesh *source, const unwrap_def *def, surface *made, sb_error *error);
