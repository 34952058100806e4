// The steps that unwrap_surface takes, each of which has a file of its own.
#pragma once

#include "unwrap/unwrap.h"

// Makes a surface's mesh from a source mesh, and later splits its vertices along the seams of generated UVs.

// Fills `mesh`, `sources` and `area` of a zeroed surface. The UV sets are carried along, for checking. On failure the
// surface may hold arrays to free.
sb_result prepare_surface(const mesh *source, vec3s scale, surface *made, sb_error *error);

// Fills `paint_uvs` from a UV for each corner. False when out of memory.
bool prepare_seams(surface *made, const vec2s *corner_uvs);

// Keeps a mesh's own UVs as its paint UVs, where the policy allows that, and sizes the canvas for them.
// Sets `uv_note` and `uvs_kept` of a prepared surface, and frees its mesh's UV sets. If a set is kept, it also sets the
// paint UVs, the texture sets and the canvas's size. False when out of memory.
bool uv_keep(surface *made, const unwrap_def *def);

// Generates paint UVs: cuts a surface into charts and packs them on a canvas.
// Writes a UV for each corner of the prepared surface, and sets its `width`, `height` and `limited`. False when out of
// memory.
bool atlas_generate(const mesh *source, const unwrap_def *def, surface *made, vec2s *corner_uvs);

// How fine a canvas must be for none of a mesh's textures to lose detail when it is redrawn on the canvas.
//
// A few squeezed triangles must not inflate the canvas, so each figure is the one that 98% of the area stays under.

// The pixels that the textures have to one unit of u and of v in `uvs`, or 0 without textures. With `material`, only
// its triangles count. False if that would be too large a canvas, and the size is less.
bool texture_density_per_uv(const mesh *mesh, const unwrap_def *def, const vec2s *uvs, const uint32_t *material,
                            int size[2]);

// The pixels that they have to a metre, or 0. `area` is the mesh's. False in the same case.
bool texture_density_per_metre(const mesh *mesh, const unwrap_def *def, double area, double *density);
