// A host's mesh: checking and copying its definition, and packing that as the data of an SB_OP_MESH.
//
// The data is little-endian. It starts with five 32-bit numbers: the counts of vertices, triangles, joints and morph
// targets, and flags. The arrays that the flags name follow, in the order of sb_mesh_def.
#pragma once

#include "scene/scene.h"

// These check the mesh, and fill in a zeroed one's `mesh`, `cloth` and `double_sided`. Free it whatever the result.
sb_result mesh_def_copy(const sb_mesh_def *def, scene_mesh *copy, sb_error *error);
sb_result mesh_def_unpack(const void *data, size_t size, scene_mesh *made, sb_error *error);
// NULL when out of memory; free it.
void *mesh_def_pack(const scene_mesh *mesh, size_t *size);
// Of its positions and triangles.
uint64_t mesh_def_hash(const mesh *mesh);
