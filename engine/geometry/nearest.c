#include "geometry/nearest.h"

typedef struct search {
    vec3s point, facing;
    nearest best;
} search;

static inline bool is_within_reach(const void *query, const box *bounds) {
    const search *search = query;
    vec3s inside = glms_vec3_minv(glms_vec3_maxv(search->point, bounds->low), bounds->high);
    return glms_vec3_distance(inside, search->point) <= search->best.distance * 1.0001f;
}

static vec3s point_at(const vec3s corners[3], vec3s weights) {
    return v3_step(v3_step(glms_vec3_scale(corners[0], weights.x), corners[1], weights.y), corners[2], weights.z);
}

// The corners are relative to the point.
static vec3s nearest_weights(const vec3s corners[3], vec3s normal) {
    vec3s weights, best = v3(1, 0, 0);
    for (int i = 0; i < 3; i++)
        weights.raw[i] = glms_vec3_dot(normal, glms_vec3_cross(corners[(i + 1) % 3], corners[(i + 2) % 3]));
    float sum = weights.x + weights.y + weights.z, least = INFINITY;
    if (glms_vec3_min(weights) >= 0 && sum > 0)
        return glms_vec3_scale(weights, 1 / sum);
    for (int i = 0; i < 3; i++) {
        vec3s edge = glms_vec3_sub(corners[(i + 1) % 3], corners[i]);
        float along = glm_clamp_zo(-glms_vec3_dot(corners[i], edge) / (glms_vec3_norm2(edge) + 1e-30f));
        float distance = glms_vec3_norm2(v3_step(corners[i], edge, along));
        if (distance < least) {
            least = distance;
            best = v3(0, 0, 0);
            best.raw[i] = 1 - along, best.raw[(i + 1) % 3] = along;
        }
    }
    return best;
}

static void try_triangle(search *search, const clusters *mesh, uint32_t triangle) {
    vec3s corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = glms_vec3_sub(mesh->positions[mesh->triangles[triangle][i]], search->point);
    vec3s normal = v3_unit(v3_face(corners[0], corners[1], corners[2]));
    if (glms_vec3_dot(normal, search->facing) * (mesh->mirrored ? -1.0f : 1.0f) <
        0.2f * glms_vec3_norm2(search->facing))
        return;
    vec3s weights = nearest_weights(corners, normal);
    float distance = glms_vec3_norm(point_at(corners, weights));
    if (distance < search->best.distance || (distance == search->best.distance && triangle < search->best.triangle))
        search->best = (nearest){triangle, weights, distance};
}

nearest nearest_point(const clusters *mesh, vec3s point, vec3s facing, float reach, uint32_t guess) {
    search search = {point, facing, {.triangle = NEAREST_NONE, .distance = reach}};
    if (guess != NEAREST_NONE)
        try_triangle(&search, mesh, guess);
    bvh_walk walk;
    bvh_start(&walk, &mesh->tree, is_within_reach, &search);
    for (const bvh_node *leaf; (leaf = bvh_next(&walk, is_within_reach, &search));)
        for (uint32_t i = 0; i < leaf->count && is_within_reach(&search, &leaf->bounds); i++)
            try_triangle(&search, mesh, mesh->tree.items[leaf->first + i]);
    return search.best;
}
