// The morph targets of a DAE file's node, which assimp gives as the children that dae_text.h describes.
#pragma once

#include "import/assimp_scene.h"

// One target, for one of the node's meshes.
typedef struct assimp_morph {
    const char *name;
    float weight;                                // at rest
    bool relative;                               // it holds deltas, not whole vertices
    const struct aiVector3D *vertices, *normals; // `vertices` is NULL if the target does not match the mesh
} assimp_morph;

// Whether a node stands for a morph target, and so is not part of the scene.
bool assimp_morphs_is_target(const char *node_name);
// The child that stands for this target, or NULL.
const struct aiNode *assimp_morphs_child(const struct aiNode *node, unsigned target);

unsigned assimp_morphs_count(const struct aiNode *node);
// `slot` is a place in the node's list of meshes.
assimp_morph assimp_morphs_at(const struct aiScene *scene, const struct aiNode *node, unsigned slot, unsigned target);
