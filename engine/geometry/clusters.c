#include "geometry/clusters.h"

#include "base/hash.h"
#include "geometry/texel_map.h"

#include <stdlib.h>

// For each vertex, a sum that is 0 if its triangles close around it: each neighbour is then once ahead, once behind.
static uint64_t *sum_neighbours(const mesh *mesh) {
    uint64_t *sums = calloc(mesh->vertex_count, sizeof *sums);
    for (uint32_t t = 0; sums && t < mesh->triangle_count; t++) {
        const uint32_t *v = mesh->triangles[t];
        const uint64_t hashes[] = {hash_mix(0, v[0]), hash_mix(0, v[1]), hash_mix(0, v[2])};
        for (int i = 0; i < 3; i++)
            sums[v[i]] += hashes[(i + 1) % 3] - hashes[(i + 2) % 3];
    }
    return sums;
}

static cluster_triangle find_cells(const surface *surface, uint32_t triangle, const uint64_t *sums) {
    const uint32_t *v = surface->mesh.triangles[triangle];
    float reach = sums[v[0]] || sums[v[1]] || sums[v[2]] ? TEXEL_GUTTER : 0;
    vec2s c[3];
    texel_map_corners(surface, triangle, c);
    vec2s low = glms_vec2_minv(c[0], glms_vec2_minv(c[1], c[2]));
    vec2s high = glms_vec2_maxv(c[0], glms_vec2_maxv(c[1], c[2]));
    return (cluster_triangle){.left = texel_map_cell(low.x - reach, surface->width),
                              .top = texel_map_cell(low.y - reach, surface->height),
                              .right = texel_map_cell(high.x + reach, surface->width),
                              .bottom = texel_map_cell(high.y + reach, surface->height)};
}

// `places` holds, for each vertex, 1 + its latest place among the points.
static bool add_cluster(clusters *clusters, const mesh *mesh, const bvh *tree, uint32_t node, uint32_t *places) {
    const bvh_node *leaf = &tree->nodes[node];
    uint32_t first = (uint32_t)clusters->points.count;
    if (!array_reserve(&clusters->points, 3 * (size_t)leaf->count))
        return false;
    for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++)
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = mesh->triangles[tree->items[i]][corner];
            if (places[vertex] <= first) {
                clusters->points.items[clusters->points.count++] = mesh->positions[vertex];
                places[vertex] = (uint32_t)clusters->points.count;
            }
            clusters->triangles[i].points[corner] = (uint8_t)(places[vertex] - 1 - first);
        }
    clusters->of_node[node] = (cluster){first, (uint32_t)clusters->points.count - first};
    return true;
}

bool clusters_build(clusters *clusters, const surface *surface, const bvh *tree) {
    *clusters = (struct clusters){.of_node = calloc(tree->node_count, sizeof(cluster)),
                                  .triangles = calloc(tree->item_count, sizeof(cluster_triangle))};
    uint64_t *sums = sum_neighbours(&surface->mesh);
    uint32_t *places = calloc(surface->mesh.vertex_count, sizeof *places);
    bool built = clusters->of_node && clusters->triangles && sums && places;
    for (uint32_t i = 0; built && i < tree->item_count; i++)
        clusters->triangles[i] = find_cells(surface, tree->items[i], sums);
    for (uint32_t node = 0; built && node < tree->node_count; node++)
        built = add_cluster(clusters, &surface->mesh, tree, node, places);
    free(sums);
    free(places);
    return built;
}

void clusters_free(clusters *clusters) {
    free(clusters->of_node);
    free(clusters->triangles);
    free(clusters->points.items);
    *clusters = (struct clusters){0};
}
