// An FBX file's blend shapes, each of which is a morph target. A channel has one shape, or several that it passes
// through as its percentage rises: the in-between shapes.
#pragma once

#include "import/assimp_deform.h"
#include "import/clip_writer.h"
#include "import/fbx_take.h"

uint32_t fbx_shapes_count(const assimp_scene *scene, uint32_t node);
// Fills in the deltas of the mesh's deform block, which start as zeros.
sb_result fbx_shapes_read(const assimp_scene *scene, uint32_t node, const assimp_piece *pieces, size_t count, mesh *to,
                          sb_error *error);
// Adds each target's default weight and name to the arrays.
void fbx_shapes_describe(const assimp_scene *scene, uint32_t node, cJSON *weights, cJSON *names);
// Adds the node's weights to the clip, if the take animates them.
sb_result fbx_shapes_add_keys(const assimp_scene *scene, uint32_t node, fbx_take *take, clip_writer *writer,
                              sb_error *error);
