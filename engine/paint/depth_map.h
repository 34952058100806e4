// Fills one ray's square of the atlas with what its cull left to block paint.
#pragma once

#include "paint/atlas.h"
#include "paint/gpu_mesh.h"

// Gives a target's ray in the batch, and the address of its triangles, uploading them if need be.
typedef sb_result target_uploader(void *user, uint32_t target, atlas_triangle *first, sb_error *error);

sb_result depth_map_add(atlas *atlas, atlas_square square, const cone_cull *cull, gpu_meshes *meshes,
                        target_uploader *upload, void *user, sb_error *error);
