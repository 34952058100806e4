#include "effects/obstacles.h"

#include "base/basics.h"

#include <stdlib.h>

// A corner, and the edges from it.
typedef struct triangle {
    vec3s corner, first, second;
} triangle;

static triangle candidate(const obstacles *obstacles, uint32_t index) {
    const sb_vec3 *corners = &obstacles->corners[3 * (size_t)index];
    vec3s corner = vec_in(corners[0]);
    return (triangle){corner, glms_vec3_sub(vec_in(corners[1]), corner), glms_vec3_sub(vec_in(corners[2]), corner)};
}

static float area(triangle t) {
    return glms_vec3_norm(glms_vec3_cross(t.first, t.second)) / 2;
}

// To the triangle's bounding box.
static float distance(triangle t, vec3s point) {
    vec3s offset = glms_vec3_sub(point, t.corner);
    vec3s low = glms_vec3_minv(GLMS_VEC3_ZERO, glms_vec3_minv(t.first, t.second));
    vec3s high = glms_vec3_maxv(GLMS_VEC3_ZERO, glms_vec3_maxv(t.first, t.second));
    return glms_vec3_distance(offset, glms_vec3_minv(high, glms_vec3_maxv(low, offset)));
}

static vec4s row(vec3s gradient, vec3s zero_at) {
    return glms_vec4(gradient, -glms_vec3_dot(gradient, zero_at));
}

static void keep(obstacles *obstacles, triangle t) {
    vec3s face = glms_vec3_cross(t.first, t.second), corner = glms_vec3_sub(t.corner, obstacles->center);
    float length = glms_vec3_norm(face);
    if (length == 0)
        return;
    vec3s normal = glms_vec3_divs(face, length);
    obstacles->items[obstacles->count++] =
        (obstacle){row(normal, corner), row(glms_vec3_divs(glms_vec3_cross(t.second, normal), length), corner),
                   row(glms_vec3_divs(glms_vec3_cross(normal, t.first), length), corner)};
}

// A triangle on the surface's plane, round a disc of this radius.
static void keep_patch(obstacles *obstacles, const space_cone *cone, float radius) {
    vec3s n = cone->normal;
    vec3s x = glms_vec3_scale_as(glms_vec3_cross(n, fabsf(n.y) < 0.9f ? GLMS_YUP : GLMS_XUP), sqrtf(3) * radius);
    vec3s y = glms_vec3_scale_as(glms_vec3_cross(n, x), 3 * radius);
    keep(obstacles,
         (triangle){vec_along(cone->point, y, 2 / 3.0f), glms_vec3_sub(x, y), glms_vec3_negate(glms_vec3_add(x, y))});
}

static int heavier_first(const void *a, const void *b) {
    float first = ((const obstacle_rank *)a)->weight, second = ((const obstacle_rank *)b)->weight;
    return (first < second) - (first > second);
}

void obstacles_gather(obstacles *obstacles, const sb_world *world, vec3s nozzle, const space_cone *cone, float margin,
                      int most) {
    obstacles->center = glms_vec3_center(nozzle, cone->point);
    obstacles->radius = glms_vec3_distance(nozzle, cone->point) / 2 + margin;
    obstacles->count = 0;
    uint32_t found = sb_triangles_near(world, vec_out(obstacles->center), obstacles->radius, obstacles->corners,
                                       OBSTACLES_CANDIDATES);
    // About how much of the view from the landing place each one fills.
    for (uint32_t i = 0; i < found; i++) {
        triangle t = candidate(obstacles, i);
        obstacles->ranks[i] = (obstacle_rank){area(t) / glm_pow2(distance(t, cone->point) + 0.1f * margin), i};
    }
    qsort(obstacles->ranks, found, sizeof *obstacles->ranks, heavier_first);

    float missing_area = 0;
    for (uint32_t i = 0; i < found; i++) {
        triangle t = candidate(obstacles, obstacles->ranks[i].candidate);
        if (obstacles->count < most - 1)
            keep(obstacles, t);
        else if (distance(t, cone->point) < margin)
            missing_area += area(t);
    }
    bool wide_gap = found == OBSTACLES_CANDIDATES || missing_area > 0.5f * margin * margin;
    if (cone->lands && (wide_gap || missing_area > 0))
        keep_patch(obstacles, cone, wide_gap ? 2 * obstacles->radius : sqrtf(missing_area));
}
