// Matching an FBX file's Models with assimp's nodes, and its clusters with assimp's bones.
//
// Where a Model has pivots, a pre-rotation or a geometric transform, assimp puts a chain of helper nodes above its
// node, with one for each part of the transform.
#pragma once

#include "import/assimp_scene.h"

bool fbx_nodes_is_helper(const struct aiNode *node);
// A helper for the geometric transform, which moves the mesh alone and is never animated.
bool fbx_nodes_is_geometric(const struct aiNode *node);
// Multiplies `matrix` from the left by the parts of a Model's chain: the geometric ones, or else the others.
void fbx_nodes_product(const struct aiNode *node, bool geometric, mat4s *matrix);

// Gives each Model its node, and each node its Model. The tree decides, since names may repeat.
void fbx_nodes_match(assimp_scene *scene);

// Marks the LOD groups, and hides the nodes of the meshes that the file hides. False when out of memory.
bool fbx_nodes_hide(const assimp_scene *scene);

// The node and the inverse bind matrix of a mesh's bone, from the file itself. False if they are not found.
bool fbx_nodes_find_bone(const assimp_scene *scene, uint32_t mesh_node, const char *name, int *node,
                         mat4s *inverse_bind);
