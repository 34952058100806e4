// The objects of a model: one for each node that has a surface, or for each of such a node's GPU instances.
#pragma once

#include "import/nodes.h"

// Fills in the model's nodes, meshes, materials and bindings. Recordings depend on the objects' order, which is the
// tree's, except that a node's second and later instances come after all other objects, and those that release 1.1 left
// out come last.
sb_result objects_read(model_file *file, const node_tree *tree, model *model, sb_error *error);
