// Numbered boxes that come, go and move. Most are found through a tree; those that changed since it was built are
// tried one by one. A zeroed crowd is empty.
#pragma once

#include "base/array.h"
#include "geometry/bvh.h"

typedef struct crowd {
    ARRAY(box) boxes;
    ARRAY(bool) strayed;
    ARRAY(uint32_t) strays;
    bvh tree;
} crowd;

void crowd_free(crowd *crowd);
// Adds empty boxes until there are `count`. False when out of memory.
bool crowd_grow(crowd *crowd, size_t count);
// An empty box is never found.
void crowd_set(crowd *crowd, uint32_t number, box bounds);
// Rebuilds the tree if many have strayed. Searches are right without it, only slower.
void crowd_tidy(crowd *crowd);

// Calls `visit` with each box that passes the test, in no fixed order.
void crowd_search(const crowd *crowd, bvh_test *touches, void (*visit)(void *probe, uint32_t number), void *probe);
