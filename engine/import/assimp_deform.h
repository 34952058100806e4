// assimp's bones and morph targets as glTF's skins, joint weights and deltas.
#pragma once

#include "geometry/mesh.h"
#include "import/assimp_scene.h"

// One of a node's meshes, and where its vertices start in the mesh that joins them.
typedef struct assimp_piece {
    const struct aiMesh *mesh;
    unsigned slot; // in the node's list
    uint32_t first;
} assimp_piece;

// If the pieces bend, this gives the mesh a deform block for mesh_writer_add, and if they have bones, the node a skin.
sb_result assimp_deform_read(const assimp_scene *scene, uint32_t node, const assimp_piece *pieces, size_t count,
                             mesh *to, sb_error *error);

// Gives a mesh of the document the names and default weights of its morph targets.
void assimp_deform_describe_morphs(const assimp_scene *scene, uint32_t node, const assimp_piece *piece, int mesh);
