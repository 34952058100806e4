#include "paint/sphere_cull.h"

#include "base/avx2_clone.h"

#include <string.h>

// This radius holds the window's corners.
#define CONE_AROUND_WINDOW 1.51f

enum { LANES = 8, ANY_BACK = 1 << CLUSTER_SIZE }; // that bit is spare in the mask of fronts

sphere_query sphere_query_make(const cone *cone, float slack) {
    float steepest = 1.0001f / glm_min(cone->spread.x, cone->spread.y), steepest2 = steepest * steepest;
    return (sphere_query){.origin = cone->origin,
                          .across = glms_vec3_scale(cone->right, 1 / cone->spread.x),
                          .upward = glms_vec3_scale(cone->up, 1 / cone->spread.y),
                          .axis = cone->axis,
                          .start = cone->start,
                          .range = cone->range,
                          .slack = slack,
                          .widest = 0.35f * glm_min(cone->spread.y, 1),
                          .cone_gradient = sqrtf(steepest2 + 1),
                          .view_gradient = sqrtf(steepest2 + CONE_VIEW * CONE_VIEW),
                          .window_gradient = sqrtf(steepest2 + CONE_AROUND_WINDOW * CONE_AROUND_WINDOW),
                          .probe_gradient = sqrtf(1.01f * steepest2 + 0.125f)};
}

// All ones or all zeros.
static inline int32_t mask_of(bool condition) {
    return -(int32_t)condition;
}

// Positive floats are in the same order as their bits, and the compiler may reorder a minimum of integers.
static inline int32_t bits_of(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline int32_t is_past(float distance2, float limit) {
    return mask_of(distance2 > limit * limit);
}

// A sphere is outside the cone |(x, y)| < k·z if |(x, y)| − k·z at its centre is more than can be lost over its radius.
// A comparison that overflows is false, and so keeps the triangle. The loop has no branch, and is vectorised.
AVX2_CLONE static void test_spheres(const sphere_query *query, const clusters *clusters, const bvh_node *leaf,
                                    uint32_t large, sphere_results *results) {
    static const int32_t bits[CLUSTER_SIZE] = {1 << 0,  1 << 1,  1 << 2,  1 << 3,  1 << 4,  1 << 5,  1 << 6,  1 << 7,
                                               1 << 8,  1 << 9,  1 << 10, 1 << 11, 1 << 12, 1 << 13, 1 << 14, 1 << 15,
                                               1 << 16, 1 << 17, 1 << 18, 1 << 19, 1 << 20, 1 << 21, 1 << 22, 1 << 23};
    float *const *columns = clusters->columns;
    const float *xs = columns[CLUSTER_X] + leaf->first, *ys = columns[CLUSTER_Y] + leaf->first;
    const float *zs = columns[CLUSTER_Z] + leaf->first, *rs = columns[CLUSTER_RADIUS] + leaf->first;
    const float *nxs = columns[CLUSTER_NORMAL_X] + leaf->first, *nys = columns[CLUSTER_NORMAL_Y] + leaf->first;
    const float *nzs = columns[CLUSTER_NORMAL_Z] + leaf->first;
    const sphere_query q = *query;
    const int32_t present = (1 << leaf->count) - 1, not_large = ~(int32_t)large;
    int32_t polygons = 0, small = 0, in_cone = 0, near_probe = 0, front = 0;
    int32_t nearest = INT32_MAX, farthest = 0;
    for (uint32_t i = 0; i < ((leaf->count + LANES - 1) & ~(LANES - 1u)); i++) {
        float dx = xs[i] - q.origin.x, dy = ys[i] - q.origin.y, dz = zs[i] - q.origin.z;
        float x = dx * q.across.x + dy * q.across.y + dz * q.across.z;
        float y = dx * q.upward.x + dy * q.upward.y + dz * q.upward.z;
        float z = dx * q.axis.x + dy * q.axis.y + dz * q.axis.z, r = rs[i] * 1.0001f + q.slack;
        float aside2 = x * x + y * y, off_x = x - z * PROBE_U, off_y = y - z * PROBE_V;
        float facing = dx * nxs[i] + dy * nys[i] + dz * nzs[i];
        float doubt = 1e-6f * (fabsf(dx) + fabsf(dy) + fabsf(dz)) + q.slack;
        int32_t bit = bits[i] & present & ~mask_of((z + r < q.start) | (z - r > q.range));
        int32_t in_view = bit & not_large & ~is_past(aside2, CONE_VIEW * z + r * q.view_gradient);
        int32_t in_window = bit & ~not_large & ~is_past(aside2, CONE_AROUND_WINDOW * z + r * q.window_gradient);
        int32_t kept = in_view & mask_of(r < q.widest * z), if_kept = mask_of(kept != 0);
        polygons |= in_window | (in_view ^ kept);
        small |= kept;
        in_cone |= kept & ~is_past(aside2, z + r * q.cone_gradient);
        near_probe |= kept & ~is_past(off_x * off_x + off_y * off_y, r * q.probe_gradient);
        front |= kept & mask_of(facing < doubt);
        front |= if_kept & mask_of(facing > -doubt) & ANY_BACK;
        int32_t near = (bits_of(z - r) | ~if_kept) & INT32_MAX, far = bits_of(z + r) & if_kept;
        nearest = near < nearest ? near : nearest;
        farthest = far > farthest ? far : farthest;
    }
    *results = (sphere_results){(uint32_t)polygons,
                                (uint32_t)small,
                                (uint32_t)in_cone,
                                (uint32_t)near_probe,
                                (uint32_t)(front & ~ANY_BACK),
                                (front & ANY_BACK) != 0,
                                false,
                                0,
                                0};
    memcpy(&results->nearest, &nearest, sizeof nearest);
    memcpy(&results->farthest, &farthest, sizeof farthest);
    results->any_at_limit = small && (results->farthest >= q.range || results->nearest <= q.start);
}

void sphere_cull(const sphere_query *query, const clusters *clusters, const bvh_node *leaf, uint32_t large,
                 sphere_results *results) {
    test_spheres(query, clusters, leaf, large, results);
}
