// Edits the node tree of model.glb: gives single GPU instances nodes of their own, and moves nodes.
#pragma once

#include "export/glb.h"

// Takes instances out of a node's EXT_mesh_gpu_instancing. `nodes` has an entry for each instance: where it is 0 the
// instance stays, and otherwise it becomes a child of the node, whose index is written there. -1 only takes it out.
sb_result glb_nodes_split_instances(glb *glb, uint32_t node, int *nodes, uint32_t count, sb_error *error);

// What is to happen to one node.
typedef struct glb_move {
    enum { GLB_MOVE_FOLLOW, GLB_MOVE_STAY, GLB_MOVE_BY } kind; // a node that is no object follows its parent
    mat4s by;                                                  // in the document's space
} glb_move;

// `moves` has one for each node.
sb_result glb_nodes_move(glb *glb, const glb_move *moves, const warner *warner, sb_error *error);

// Replaces a node's transform. False if it had a shear, which a node cannot hold.
bool glb_nodes_set_transform(glb *glb, cJSON *node, mat4s transform);

// Its skin and its morph weights go too.
void glb_nodes_remove_mesh(cJSON *node);
