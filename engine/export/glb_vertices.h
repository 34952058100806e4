// Rewrites a primitive's vertex data in model.glb. Old accessors stay as they are, since others may use them.
#pragma once

#include "export/glb.h"

// Adds an accessor like `from` whose element i is that one's element `sources[i]`.
sb_result glb_vertices_gather(glb *glb, int64_t from, const uint32_t *sources, uint32_t count, int target, int *added,
                              sb_error *error);

// Makes the paint UVs the primitive's TEXCOORD_0, splitting vertices along their seams. `edited` is the copy of the
// primitive's JSON. If `old_uv_set` is above 0, the former TEXCOORD_0 becomes that set.
sb_result glb_vertices_unwrap(glb *glb, const source_mesh *mesh, const source_primitive *primitive, cJSON *edited,
                              bool needs_tangents, int old_uv_set, sb_error *error);

// Takes the tint of COLOR_0 out of the primitive, once a colour map holds it.
void glb_vertices_remove_colors(glb *glb, cJSON *edited);
