// The inverse bind matrices of an FBX file's skins, read from its clusters. From version 5.4 on, assimp works them out
// from the nodes instead. That is wrong for nearly every file in 5.4, and later for a mesh that moved after binding.
#pragma once

#include "base/array.h"
#include "geometry/vector.h"

typedef struct fbx_bind {
    char *mesh, *bone; // the names of their nodes
    mat4s inverse_bind;
} fbx_bind;

// In the order of those names. All zero is empty.
typedef ARRAY(fbx_bind) fbx_binds;

// Reads a binary or a text file, passing over whatever is damaged. False when out of memory. Always free the list.
bool fbx_binds_read(fbx_binds *binds, const char *bytes, size_t size);
void fbx_binds_free(fbx_binds *binds);

// NULL if the file has no such pair, or has more than one.
const mat4s *fbx_binds_find(const fbx_binds *binds, const char *mesh, const char *bone);
