// Numbered boxes that come, go and move. Most are found through a tree; those that changed since it was built are
// tried one by one. A zeroed one is empty.
#pragma once

#include "base/array.h"
#include "geometry/bvh.h"

typedef struct dynamic_bvh {
    ARRAY(box) boxes;
    ARRAY(bool) moved;
    ARRAY(uint32_t) moved_list;
    bvh tree;
    size_t tried; // about how many tests the moved boxes have cost since it was built
} dynamic_bvh;

void dynamic_bvh_free(dynamic_bvh *bvh);
// Adds empty boxes until there are `count`. False when out of memory.
bool dynamic_bvh_grow(dynamic_bvh *bvh, size_t count);
// An empty box is never found.
void dynamic_bvh_set(dynamic_bvh *bvh, uint32_t number, box bounds);
// Call it before a search. It rebuilds the tree if many have moved, or once trying a few one by one has cost more than
// a rebuild. Searches are right without it, only slower.
void dynamic_bvh_rebuild(dynamic_bvh *bvh);

// Calls `visit` with each box that passes the test, in no fixed order.
static inline void dynamic_bvh_search(const dynamic_bvh *bvh, bvh_test *touches,
                                      void (*visit)(void *query, uint32_t number), void *query) {
    bvh_walk walk;
    bvh_start(&walk, &bvh->tree, touches, query);
    for (const bvh_node *leaf; (leaf = bvh_next(&walk, touches, query));)
        if (!bvh->moved.items[bvh->tree.items[leaf->first]])
            visit(query, bvh->tree.items[leaf->first]);
    for (size_t i = 0; i < bvh->moved_list.count; i++) {
        const box *bounds = &bvh->boxes.items[bvh->moved_list.items[i]];
        if (!box_is_empty(*bounds) && touches(query, bounds))
            visit(query, bvh->moved_list.items[i]);
    }
}
