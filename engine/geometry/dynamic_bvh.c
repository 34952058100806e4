#include "geometry/dynamic_bvh.h"

#include "base/memory.h"

enum { TESTS_A_REBUILT_BOX = 32 };

void dynamic_bvh_free(dynamic_bvh *bvh) {
    memory_free(bvh->boxes.items);
    memory_free(bvh->moved.items);
    memory_free(bvh->moved_list.items);
    bvh_free(&bvh->tree);
    *bvh = (struct dynamic_bvh){0};
}

bool dynamic_bvh_grow(dynamic_bvh *bvh, size_t count) {
    if (count <= bvh->boxes.count)
        return true;
    size_t more = count - bvh->boxes.count;
    if (!array_reserve(&bvh->boxes, more) || !array_reserve(&bvh->moved, more) ||
        !array_reserve(&bvh->moved_list, count - bvh->moved_list.count))
        return false;
    while (bvh->boxes.count < count) {
        bvh->boxes.items[bvh->boxes.count++] = box_empty();
        bvh->moved.items[bvh->moved.count++] = false;
    }
    return true;
}

void dynamic_bvh_set(dynamic_bvh *bvh, uint32_t number, box bounds) {
    bvh->boxes.items[number] = bounds;
    if (!bvh->moved.items[number])
        bvh->moved_list.items[bvh->moved_list.count++] = number;
    bvh->moved.items[number] = true;
}

void dynamic_bvh_rebuild(dynamic_bvh *bvh) {
    // Until there are many boxes, trying each is quicker than walking a tree.
    bvh->tried += bvh->tree.item_count > 0 ? bvh->moved_list.count : 0;
    if ((bvh->moved_list.count <= 24 + bvh->boxes.count / 32 && bvh->tried <= TESTS_A_REBUILT_BOX * bvh->boxes.count) ||
        !bvh_build(&bvh->tree, bvh->boxes.items, (uint32_t)bvh->boxes.count, 1))
        return;
    bvh->tried = 0;
    while (bvh->moved_list.count > 0)
        bvh->moved.items[bvh->moved_list.items[--bvh->moved_list.count]] = false;
}
