// Joining the primitives of one node into a mesh.
#pragma once

#include "import/materials.h"
#include "import/nodes.h"

// Points and lines do not count.
size_t primitives_count_triangles(const model_file *source, const struct aiNode *node);
bool primitives_skinned(const model_file *source, const struct aiNode *node);

// The node must have a triangle. With `frame`, its skin or its whole transform is applied, and the mesh is left
// relative to that pose. Always free `joined`.
sb_result primitives_join(material_table *materials, const node_tree *tree, const tree_node *node, const sb_pose *frame,
                          mesh *joined, sb_error *error);
