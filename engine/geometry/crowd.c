#include "geometry/crowd.h"

#include <stdlib.h>

void crowd_free(crowd *crowd) {
    free(crowd->boxes.items);
    free(crowd->strayed.items);
    free(crowd->strays.items);
    bvh_free(&crowd->tree);
    *crowd = (struct crowd){0};
}

bool crowd_grow(crowd *crowd, size_t count) {
    if (count <= crowd->boxes.count)
        return true;
    size_t more = count - crowd->boxes.count;
    if (!array_reserve(&crowd->boxes, more) || !array_reserve(&crowd->strayed, more) ||
        !array_reserve(&crowd->strays, count - crowd->strays.count))
        return false;
    while (crowd->boxes.count < count) {
        crowd->boxes.items[crowd->boxes.count++] = box_empty();
        crowd->strayed.items[crowd->strayed.count++] = false;
    }
    return true;
}

void crowd_set(crowd *crowd, uint32_t number, box bounds) {
    crowd->boxes.items[number] = bounds;
    if (!crowd->strayed.items[number])
        crowd->strays.items[crowd->strays.count++] = number;
    crowd->strayed.items[number] = true;
}

void crowd_tidy(crowd *crowd) {
    if (crowd->strays.count <= 24 + crowd->boxes.count / 32 ||
        !bvh_build(&crowd->tree, crowd->boxes.items, (uint32_t)crowd->boxes.count, 1))
        return;
    while (crowd->strays.count > 0)
        crowd->strayed.items[crowd->strays.items[--crowd->strays.count]] = false;
}

void crowd_search(const crowd *crowd, bvh_test *touches, void (*visit)(void *probe, uint32_t number), void *probe) {
    bvh_walk walk;
    bvh_start(&walk, &crowd->tree);
    for (const bvh_node *leaf; (leaf = bvh_next(&walk, touches, probe));)
        if (!crowd->strayed.items[crowd->tree.items[leaf->first]])
            visit(probe, crowd->tree.items[leaf->first]);
    for (size_t i = 0; i < crowd->strays.count; i++) {
        const box *bounds = &crowd->boxes.items[crowd->strays.items[i]];
        if (!box_is_empty(*bounds) && touches(probe, bounds))
            visit(probe, crowd->strays.items[i]);
    }
}
