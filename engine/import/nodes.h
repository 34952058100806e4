// The nodes of a document's scene as a flat list, each with its place in the world.
#pragma once

#include "import/model_file.h"

// A member of a converted document's node that releases 1.0 and 1.1 misplaced. nodes_flatten removes it.
#define NODES_CORRECTED "spraybake corrected"

enum { NODES_MAX_DEPTH = 1000, NODES_MAX_COUNT = 1000000 };

typedef struct tree_node {
    cJSON *json;
    uint32_t index; // in the document
    mat4s world;
    mat4s largest; // the same, in the pose that makes it largest
    bool prop;
    bool corrected; // it, or a node above it, had NODES_CORRECTED
    bool hidden;    // by KHR_node_visibility, on it or on a node above it
    uint32_t stands_for,
        level;     // for a lower level of MSFT_lod: the node whose place it takes, plus 1; and from 1, its level
    bool moves;    // a clip drives its transform, or that of a node above it
    bool distorts; // that changes the scale or shear of its world transform
    bool morphs;   // a clip drives its morph weights
} tree_node;

// Its nodes are numbered like those of the model's animation: depth first, in the file's order.
typedef struct node_tree {
    ARRAY(tree_node) nodes;
    uint32_t *numbers; // by index in the document; ANIMATION_NONE for a node that is not in the scene
    size_t number_count;
    size_t scene_count;     // the nodes that the scene itself holds. Those of MSFT_lod follow them
    float *largest_weights; // each morph weight where it is farthest from 0, in the order of the animation's
} node_tree;

// Also fills in the nodes of the model's animation. Always free the tree.
sb_result nodes_flatten(model_file *file, model *model, node_tree *tree, sb_error *error);
void nodes_free(node_tree *tree);

// The number in the tree of the node that a JSON value refers to, or ANIMATION_NONE.
uint32_t nodes_find(const node_tree *tree, const cJSON *index);

// The largest number of morph targets among a mesh's primitives.
uint32_t nodes_count_morphs(const cJSON *mesh);

// A node's `extras`, as text. False when out of memory.
bool nodes_read_properties(const tree_node *node, property_list *properties);
