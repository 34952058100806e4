// A host's mesh: checking and copying its definition, and packing that as the data of an SB_OP_MESH.
//
// The data is little-endian. It starts with five 32-bit numbers: the counts of vertices, triangles, joints and morph
// targets, and flags. The arrays that the flags name follow, in the order of sb_mesh_def.
#pragma once

#include "base/error.h"
#include "geometry/mesh.h"

#include <spraybake/world.h>

// Free the mesh whatever the result.
sb_result mesh_def_copy(const sb_mesh_def *def, mesh *made, sb_error *error);
// The definition that would give this mesh again. It points into the mesh.
sb_mesh_def mesh_def_of(const mesh *mesh, bool cloth, bool double_sided);

// The definition has been copied without error. NULL when out of memory; free it.
void *mesh_def_pack(const sb_mesh_def *def, size_t *size);
// The definition points into `*arrays`. Free those whatever the result.
sb_result mesh_def_unpack(const void *data, size_t size, sb_mesh_def *def, void **arrays, sb_error *error);
