// A file's tree of nodes as a flat list, each with its place in the world.
#pragma once

#include "import/source.h"
#include "scene/model.h"

typedef struct tree_node {
    const struct aiNode *node;
    const cJSON *gltf; // the same node in a glTF file's JSON, or NULL
    mat4s world;
    size_t parent, end; // the root is its own parent; the nodes below this one follow it, up to `end`
    bool prop;
} tree_node;

typedef struct node_tree {
    ARRAY(tree_node) nodes;
    const tree_node **by_name;
} node_tree;

// Always free the tree.
sb_result nodes_flatten(const model_file *source, node_tree *tree, sb_error *error);
void nodes_free(node_tree *tree);

// The node of this name that is the closest relative of `near`, or NULL.
const tree_node *nodes_find(const node_tree *tree, const char *name, const tree_node *near);

// A glTF node's `extras`, as text. False when out of memory.
bool nodes_read_properties(const tree_node *node, property_list *properties);
