// An object's joints, its mesh's weights and morph targets, and the still pose that the joints give it at rest.
#pragma once

#include "import/nodes.h"
#include "import/primitive.h"

#define SKINNING_MAX_DELTAS (1u << 26) // vertices times morph targets, in one mesh

typedef struct skin_joint {
    animation_joint joint;
    mat4s at_rest; // from the bind pose to the world
    mat4s largest; // the same, in the pose that makes it largest
    bool in_scene; // if not, its weights are dropped
} skin_joint;

// The joints of the file's skin, if there is one, and last the object's own node, for vertices that have no weights.
typedef struct skin {
    ARRAY(skin_joint) joints;
    bool weighted; // the file has a skin for it
    bool moves;    // a clip moves one of the joints
} skin;

// `offset` places the object in its node; NULL is the identity. Always free the joints.
sb_result skinning_read_skin(model_file *file, const document *document, const node_tree *tree, uint32_t node,
                             const mat4s *offset, skin *read, sb_error *error);

// Gives the mesh a deform block, with its present vertices as the bind pose and the weights as the file has them.
sb_result skinning_read_deform(const skin *skin, const primitive *primitives, size_t count, uint32_t morph_count,
                               mesh *to, sb_error *error);

// Moves a primitive's vertices to the still pose, relative to `frame`. Returns whether that mirrors them.
bool skinning_apply(const skin *skin, sb_pose frame, const primitive *primitive, mesh *to);

// Makes each vertex's weights add up to 1.
void skinning_normalize(mesh *mesh);
