// How fine a canvas must be for none of a mesh's textures to lose detail when it is redrawn on the canvas.
//
// A few squeezed triangles must not inflate the canvas, so each figure is the one that 98% of the area stays under.
#pragma once

#include "unwrap/unwrap.h"

// The pixels that the textures have to one unit of u and of v in `uvs`, or 0 without textures. With `material`, only
// its triangles count. False if that would be too large a canvas, and the size is less.
bool texture_density_per_uv(const mesh *mesh, const unwrap_def *def, const vec2s *uvs, const uint32_t *material,
                            int size[2]);

// The pixels that they have to a metre, or 0. `area` is the mesh's. False in the same case.
bool texture_density_per_metre(const mesh *mesh, const unwrap_def *def, double area, double *density);
