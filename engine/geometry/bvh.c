#include "geometry/bvh.h"

#include "base/memory.h"

// Below this depth nodes are halved by count, which bounds a walk's stack.
enum { DEEPEST_MIDDLE_SPLIT = 56 };

typedef struct item {
    vec3s center;
    uint32_t number;
} item;

typedef struct builder {
    const box *boxes;
    item *items;
    bvh tree;
    uint32_t leaf_size;
} builder;

// Moves the items whose centres are in the lower half of their longest extent to the front, and counts them.
static uint32_t partition(item *items, uint32_t count) {
    box centers = box_empty();
    for (uint32_t i = 0; i < count; i++)
        centers = box_add(centers, items[i].center);
    vec3s size = glms_vec3_sub(centers.high, centers.low);
    int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    float middle = box_center(centers).raw[axis];
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++) {
        item moved = items[i];
        items[i] = items[lower];
        items[lower] = moved;
        lower += moved.center.raw[axis] < middle;
    }
    return lower;
}

static box build_node(builder *builder, uint32_t node, uint32_t first, uint32_t count, int depth) {
    bvh *tree = &builder->tree;
    box bounds = box_empty();
    if (count <= builder->leaf_size) {
        for (uint32_t i = first; i < first + count; i++) {
            tree->items[i] = builder->items[i].number;
            bounds = box_join(bounds, builder->boxes[tree->items[i]]);
        }
        tree->nodes[node] = (bvh_node){bounds, first, count};
        return bounds;
    }
    uint32_t lower = depth < DEEPEST_MIDDLE_SPLIT ? partition(builder->items + first, count) : 0;
    if (lower == 0 || lower == count)
        lower = count / 2;
    uint32_t children = tree->node_count;
    tree->node_count += 2;
    bounds = build_node(builder, children, first, lower, depth + 1);
    bounds = box_join(bounds, build_node(builder, children + 1, first + lower, count - lower, depth + 1));
    tree->nodes[node] = (bvh_node){bounds, children, 0};
    return bounds;
}

bool bvh_build(bvh *tree, const box *boxes, uint32_t count, uint32_t leaf_size) {
    size_t room = (size_t)count + 1;
    builder builder = {.boxes = boxes, .items = memory_alloc(room * sizeof(item)), .leaf_size = leaf_size};
    builder.tree =
        (bvh){.nodes = memory_alloc(2 * room * sizeof(bvh_node)), .items = memory_alloc(room * sizeof(uint32_t))};
    if (!builder.items || !builder.tree.nodes || !builder.tree.items) {
        memory_free(builder.items);
        bvh_free(&builder.tree);
        return false;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!box_is_empty(boxes[i]))
            builder.items[builder.tree.item_count++] = (item){box_center(boxes[i]), i};
    if (builder.tree.item_count > 0)
        build_node(&builder, builder.tree.node_count++, 0, builder.tree.item_count, 0);
    memory_free(builder.items);
    bvh_node *trimmed = memory_realloc(builder.tree.nodes, (builder.tree.node_count + 1) * sizeof *trimmed);
    builder.tree.nodes = trimmed ? trimmed : builder.tree.nodes;
    bvh_free(tree);
    *tree = builder.tree;
    return true;
}

void bvh_free(bvh *tree) {
    memory_free(tree->nodes);
    memory_free(tree->items);
    *tree = (bvh){0};
}
