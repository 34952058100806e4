// Makes a surface's mesh from a source mesh, and later splits its vertices along the seams of generated UVs.
#pragma once

#include "geometry/surface.h"

// Fills `mesh`, `sources` and `area` of a zeroed surface. The UV sets are carried along, for checking. On failure the
// surface may hold arrays to free.
sb_result prepare_surface(const mesh *source, vec3s scale, surface *made, sb_error *error);

// Fills `paint_uvs` from a UV for each corner. False when out of memory.
bool prepare_seams(surface *made, const vec2s *corner_uvs);
