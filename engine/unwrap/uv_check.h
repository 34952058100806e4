// Whether a UV set is fit for painting: inside the unit square, with no overlap and no surface collapsed. Stretch and
// mirrored islands are allowed.
#pragma once

#include "geometry/mesh.h"

typedef enum uv_fitness {
    UV_FIT,
    UV_MISSING,
    UV_OUTSIDE,
    UV_COLLAPSED,
    UV_OVERLAP,
    UV_NO_MEMORY,
} uv_fitness;

// `uvs` has one for each vertex, or is NULL. Every triangle of the mesh has an area, and every vertex is in one.
uv_fitness uv_check(const mesh *mesh, const vec2s *uvs);

// Why a set is not fit, in plain words; "" if it is.
const char *uv_check_note(uv_fitness result);
