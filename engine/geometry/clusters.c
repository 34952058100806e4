#include "geometry/clusters.h"

#include "base/memory.h"

#include <string.h>

static box triangle_bounds(const clusters *clusters, uint32_t triangle) {
    const uint32_t *v = clusters->triangles[triangle];
    const vec3s *p = clusters->positions;
    return box_add(box_add((box){p[v[0]], p[v[0]]}, p[v[1]]), p[v[2]]);
}

// The normal is worked out in double precision, so that a sliver's is right too. A triangle of no area gets zero.
static void fill_columns(const clusters *clusters, uint32_t item) {
    const uint32_t *v = clusters->triangles[clusters->tree.items[item]];
    vec3s a = clusters->positions[v[0]], b = clusters->positions[v[1]], c = clusters->positions[v[2]];
    double ex = (double)b.x - a.x, ey = (double)b.y - a.y, ez = (double)b.z - a.z;
    double fx = (double)c.x - a.x, fy = (double)c.y - a.y, fz = (double)c.z - a.z;
    double nx = ey * fz - ez * fy, ny = ez * fx - ex * fz, nz = ex * fy - ey * fx;
    double scale = (clusters->mirrored ? -1 : 1) / (sqrt(nx * nx + ny * ny + nz * nz) + 1e-300);
    vec3s center = v3((float)(a.x + (ex + fx) / 3), (float)(a.y + (ey + fy) / 3), (float)(a.z + (ez + fz) / 3));
    float reach = glm_max(glms_vec3_distance2(center, a),
                          glm_max(glms_vec3_distance2(center, b), glms_vec3_distance2(center, c)));
    const float values[CLUSTER_COLUMNS] = {
        center.x, center.y, center.z, sqrtf(reach), (float)(nx * scale), (float)(ny * scale), (float)(nz * scale)};
    for (int column = 0; column < CLUSTER_COLUMNS; column++)
        clusters->columns[column][item] = values[column];
}

static bool allocate_columns(clusters *clusters) {
    size_t length = clusters->tree.item_count + CLUSTER_SIZE;
    clusters->columns[0] = memory_calloc(length * CLUSTER_COLUMNS, sizeof(float));
    for (int column = 1; column < CLUSTER_COLUMNS && clusters->columns[0]; column++)
        clusters->columns[column] = clusters->columns[column - 1] + length;
    return clusters->columns[0] != NULL;
}

bool clusters_build(clusters *clusters, const mesh *mesh) {
    *clusters = (struct clusters){.positions = mesh->positions, .normals = mesh->normals, .triangles = mesh->triangles};
    box *boxes = memory_alloc(mesh->triangle_count * sizeof *boxes);
    for (uint32_t t = 0; boxes && t < mesh->triangle_count; t++)
        boxes[t] = triangle_bounds(clusters, t);
    bool built = boxes && bvh_build(&clusters->tree, boxes, mesh->triangle_count, CLUSTER_SIZE);
    memory_free(boxes);
    if (!built || !allocate_columns(clusters))
        return false;
    for (uint32_t item = 0; item < clusters->tree.item_count; item++)
        fill_columns(clusters, item);
    return true;
}

bool clusters_copy(clusters *copy, const clusters *original, const vec3s *positions, const vec3s *normals) {
    const bvh *tree = &original->tree;
    *copy = (clusters){.positions = positions, .normals = normals, .triangles = original->triangles, .tree = *tree};
    copy->tree.nodes = memory_alloc(tree->node_count * sizeof *tree->nodes);
    copy->tree.items = memory_alloc(tree->item_count * sizeof *tree->items);
    copy->stale = memory_calloc(tree->node_count, sizeof *copy->stale);
    if (!copy->tree.nodes || !copy->tree.items || !copy->stale)
        return false;
    memcpy(copy->tree.nodes, tree->nodes, tree->node_count * sizeof *tree->nodes);
    memcpy(copy->tree.items, tree->items, tree->item_count * sizeof *tree->items);
    return allocate_columns(copy);
}

void clusters_free(clusters *clusters) {
    bvh_free(&clusters->tree);
    memory_free(clusters->columns[0]);
    memory_free(clusters->stale);
    *clusters = (struct clusters){0};
}

// Children come after their parent, so one pass from the end is enough.
void clusters_refit(clusters *clusters) {
    bvh *tree = &clusters->tree;
    for (uint32_t index = tree->node_count; index-- > 0;) {
        bvh_node *node = &tree->nodes[index];
        box bounds =
            node->count ? box_empty() : box_join(tree->nodes[node->first].bounds, tree->nodes[node->first + 1].bounds);
        for (uint32_t i = node->first; i < node->first + node->count; i++)
            bounds = box_join(bounds, triangle_bounds(clusters, tree->items[i]));
        node->bounds = bounds;
        if (clusters->stale)
            clusters->stale[index] = true;
        for (uint32_t i = node->first; !clusters->stale && i < node->first + node->count; i++)
            fill_columns(clusters, i);
    }
}

void clusters_refresh(const clusters *clusters, const bvh_node *leaf) {
    if (!clusters->stale || !clusters->stale[leaf - clusters->tree.nodes])
        return;
    clusters->stale[leaf - clusters->tree.nodes] = false;
    for (uint32_t item = leaf->first; item < leaf->first + leaf->count; item++)
        fill_columns(clusters, item);
}
