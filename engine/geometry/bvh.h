// A bounding volume hierarchy over numbered boxes: a mesh's triangles, or a scene's objects.
#pragma once

#include "geometry/vector.h"

typedef struct bvh_node {
    box bounds;
    uint32_t first; // a leaf's first entry in `items`; otherwise the first of its two children
    uint32_t count; // 0 unless it is a leaf
} bvh_node;

typedef struct bvh {
    bvh_node *nodes;
    uint32_t *items;
    uint32_t node_count, item_count;
} bvh;

// Replaces the tree, which may be all zero, leaving out empty boxes. False when out of memory, with the tree as it was.
bool bvh_build(bvh *tree, const box *boxes, uint32_t count, uint32_t leaf_size);
void bvh_free(bvh *tree);

typedef bool bvh_test(const void *query, const box *bounds);

// A search in progress.
typedef struct bvh_walk {
    const bvh *tree;
    uint32_t stack[144]; // nodes that have passed the test: at most three for every two levels
    int depth;
} bvh_walk;

static inline void bvh_start(bvh_walk *walk, const bvh *tree, bvh_test *touches, const void *query) {
    walk->tree = tree;
    walk->stack[0] = 0;
    walk->depth = tree->node_count > 0 && touches(query, &tree->nodes[0].bounds);
}

// The next leaf whose box passes the test; NULL after the last. A box must pass if one inside it does. No branch
// depends on a test's result, which is hard to predict. Where it can, a step tests four grandchildren in place of two
// children, so that fewer tests wait for each other.
static inline const bvh_node *bvh_next(bvh_walk *walk, bvh_test *touches, const void *query) {
    const bvh_node *nodes = walk->tree->nodes;
    while (walk->depth > 0) {
        const bvh_node *node = &nodes[walk->stack[--walk->depth]];
        if (node->count > 0)
            return node;
        const bvh_node *children = &nodes[node->first];
        bool two_levels = (children[0].count | children[1].count) == 0;
        int depth = walk->depth;
        for (int pair = two_levels; pair >= 0; pair--) {
            uint32_t first = two_levels ? children[pair].first : node->first;
            for (uint32_t child = first + 2; child-- > first;) {
                walk->stack[depth] = child;
                depth += touches(query, &nodes[child].bounds);
            }
        }
        walk->depth = depth;
    }
    return NULL;
}
