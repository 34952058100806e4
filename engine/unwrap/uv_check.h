// Whether a UV set is fit for painting: inside the unit square, with no overlap and no surface collapsed. Stretch and
// mirrored islands are allowed, and so are slivers that overlap or collapse, if they are a tiny share of the surface.
#pragma once

#include "geometry/mesh.h"

typedef enum uv_fitness {
    UV_FIT,
    UV_MISSING,
    UV_OUTSIDE,
    UV_COLLAPSED,
    UV_OVERLAP,
    UV_CRAMPED, // see uv_keep.c
    UV_NO_MEMORY,
} uv_fitness;

// `uvs` has one for each vertex, or is NULL. Every triangle of the mesh has an area.
uv_fitness uv_check(const mesh *mesh, const vec2s *uvs);

// Whether a point is in the unit square, but for rounding.
static inline bool uv_check_is_inside(vec2s uv) {
    const float border = 1e-4f;
    return uv.x >= -border && uv.y >= -border && uv.x <= 1 + border && uv.y <= 1 + border;
}

// Why a set is not fit, in plain words; "" if it is.
const char *uv_check_note(uv_fitness result);
