#include "effects/mist_colliders.h"

#include "base/basics.h"

#include <stdlib.h>

// A corner, and the edges from it.
typedef struct triangle {
    vec3s corner, first, second;
} triangle;

static triangle candidate(const mist_colliders *colliders, uint32_t index) {
    const sb_vec3 *corners = &colliders->corners[3 * (size_t)index];
    vec3s corner = vec_in(corners[0]);
    return (triangle){corner, glms_vec3_sub(vec_in(corners[1]), corner), glms_vec3_sub(vec_in(corners[2]), corner)};
}

static float area(triangle t) {
    return glms_vec3_norm(glms_vec3_cross(t.first, t.second)) / 2;
}

// The distance from the point to the triangle's bounding box.
static float distance(triangle t, vec3s point) {
    vec3s offset = glms_vec3_sub(point, t.corner);
    vec3s low = glms_vec3_minv(GLMS_VEC3_ZERO, glms_vec3_minv(t.first, t.second));
    vec3s high = glms_vec3_maxv(GLMS_VEC3_ZERO, glms_vec3_maxv(t.first, t.second));
    return glms_vec3_distance(offset, glms_vec3_minv(high, glms_vec3_maxv(low, offset)));
}

static vec4s row(vec3s gradient, vec3s zero_at) {
    return glms_vec4(gradient, -glms_vec3_dot(gradient, zero_at));
}

static void keep(mist_colliders *colliders, triangle t) {
    vec3s face = glms_vec3_cross(t.first, t.second), corner = glms_vec3_sub(t.corner, colliders->center);
    float length = glms_vec3_norm(face);
    if (length == 0)
        return;
    vec3s normal = glms_vec3_divs(face, length);
    colliders->items[colliders->count++] =
        (mist_collider){row(normal, corner), row(glms_vec3_divs(glms_vec3_cross(t.second, normal), length), corner),
                        row(glms_vec3_divs(glms_vec3_cross(normal, t.first), length), corner)};
}

// A triangle on the surface's plane, round a disc of this radius.
static void keep_tangent_triangle(mist_colliders *colliders, const projection_cone *cone, float radius) {
    vec3s n = cone->normal;
    vec3s x = glms_vec3_scale_as(glms_vec3_cross(n, fabsf(n.y) < 0.9f ? GLMS_YUP : GLMS_XUP), sqrtf(3) * radius);
    vec3s y = glms_vec3_scale_as(glms_vec3_cross(n, x), 3 * radius);
    keep(colliders,
         (triangle){vec_along(cone->point, y, 2 / 3.0f), glms_vec3_sub(x, y), glms_vec3_negate(glms_vec3_add(x, y))});
}

static int heavier_first(const void *a, const void *b) {
    float first = ((const mist_collider_rank *)a)->weight, second = ((const mist_collider_rank *)b)->weight;
    return (first < second) - (first > second);
}

void mist_colliders_gather(mist_colliders *colliders, const sb_world *world, vec3s nozzle, const projection_cone *cone,
                           float margin, int most) {
    colliders->center = glms_vec3_center(nozzle, cone->point);
    colliders->radius = glms_vec3_distance(nozzle, cone->point) / 2 + margin;
    colliders->count = 0;
    uint32_t found = sb_triangles_near(world, vec_out(colliders->center), colliders->radius, colliders->corners,
                                       MIST_COLLIDERS_CANDIDATES);
    // About how much of the view from the landing place each one fills.
    for (uint32_t i = 0; i < found; i++) {
        triangle t = candidate(colliders, i);
        colliders->ranks[i] = (mist_collider_rank){area(t) / glm_pow2(distance(t, cone->point) + 0.1f * margin), i};
    }
    qsort(colliders->ranks, found, sizeof *colliders->ranks, heavier_first);

    float missing_area = 0;
    for (uint32_t i = 0; i < found; i++) {
        triangle t = candidate(colliders, colliders->ranks[i].candidate);
        if (colliders->count < most - 1)
            keep(colliders, t);
        else if (distance(t, cone->point) < margin)
            missing_area += area(t);
    }
    bool wide_gap = found == MIST_COLLIDERS_CANDIDATES || missing_area > 0.5f * margin * margin;
    if (cone->lands && (wide_gap || missing_area > 0))
        keep_tangent_triangle(colliders, cone, wide_gap ? 2 * colliders->radius : sqrtf(missing_area));
}
