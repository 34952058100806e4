// From a mesh to a surface: checks its UV sets, and keeps a fit one or generates its own. No GL.
#pragma once

#include "geometry/surface.h"

#include <spraybake/world.h>

typedef struct unwrap_def {
    vec3s scale;
    sb_uv_policy policy;
    float density;    // texels a metre
    int texture_size; // above 0: the canvas is this square, whatever the density
    int max_size;     // texels a side
} unwrap_def;

// The mesh has passed mesh_check. A canvas that follows the density has sides that are multiples of 16, 80 or more, and
// no power of two. SB_ERROR_FORMAT if no triangle has an area. The result is the same on every run; threads may call it
// together.
sb_result unwrap_surface(const mesh *source, const unwrap_def *def, surface *made, sb_error *error);
