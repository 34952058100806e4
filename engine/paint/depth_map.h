// Fills one ray's square of the atlas with what its cull left to block paint.
#pragma once

#include "paint/atlas.h"
#include "paint/gpu_mesh.h"

// Gives an uploaded target's ray in the batch, and the address of its triangles.
typedef sb_result target_batcher(void *user, uint32_t target, atlas_triangle *first, sb_error *error);

// Adds items from `next_item` on, and moves that past them. It stops after about a millisecond's work.
sb_result depth_map_step(atlas *atlas, atlas_square square, const cone_cull *cull, size_t *next_item,
                         gpu_meshes *meshes, target_batcher *batch_target, void *user, sb_error *error);
