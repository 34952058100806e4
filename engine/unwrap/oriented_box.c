#include "unwrap/oriented_box.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ANGLES = 48 };

static int compare_points(const void *first, const void *second) {
    const vec2s *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

// Andrew's monotone chain. `hull` has room for twice the points. Returns the number of corners.
static size_t convex_hull(vec2s *points, size_t count, vec2s *hull) {
    if (count == 3) {
        memcpy(hull, points, count * sizeof *points);
        return count;
    }
    qsort(points, count, sizeof *points, compare_points);
    size_t size = 0;
    for (int upper = 0; upper < 2; upper++) {
        size_t start = size;
        for (size_t i = 0; i < count; i++) {
            vec2s p = points[upper ? count - 1 - i : i];
            while (size >= start + 2 && planar_cross(hull[size - 2], hull[size - 1], p) <= 0)
                size--;
            hull[size++] = p;
        }
        size--;
    }
    return size;
}

static oriented_box oriented_box_along(vec2s axis, const vec2s *points, size_t count) {
    oriented_box along = {axis, planar_box_empty()};
    for (size_t i = 0; i < count; i++)
        along.box = planar_box_add(along.box, oriented_box_local(axis, points[i]));
    return along;
}

// The area, with the perimeter to decide between a right triangle's two equal boxes. A slight lean towards one
// direction decides among a regular polygon's, which rounding would do otherwise, differently at each scale.
static double cost_of(const oriented_box *f) {
    vec2s size = oriented_box_size(f);
    double x = f->axis.x, y = f->axis.y, cosine = x * x - y * y, sine = 2 * x * y;
    double lean = (cosine * cosine - sine * sine) * 0.93 + 2 * cosine * sine * 0.37;
    double perimeter = (double)size.x + size.y;
    return ((double)size.x * size.y +
            1e-3 * planar_min(size.x, size.y) * perimeter * perimeter / planar_max(size.x, size.y)) *
           (1 - 1e-3 * lean);
}

// Of the four quarter turns of a box, the wide one that points most along a fixed direction.
static vec2s canonical_axis(const oriented_box *f) {
    vec2s size = oriented_box_size(f), axis = f->axis, turned = {{-axis.y, axis.x}}, way = {{0.981f, 0.194f}};
    bool square = fabsf(size.x - size.y) < 1e-4f * size.x;
    if (square ? fabsf(glms_vec2_dot(turned, way)) > fabsf(glms_vec2_dot(axis, way)) : size.y > size.x)
        axis = turned;
    return glms_vec2_dot(axis, way) < 0 ? glms_vec2_negate(axis) : axis;
}

bool oriented_box_fit(const vec2s *uvs, const uint32_t *corners, size_t count, oriented_box_scratch *scratch,
                      oriented_box *fitted) {
    if (!array_reserve(scratch, count * 3))
        return false;
    vec2s *points = scratch->items, *hull = points + count;
    for (size_t i = 0; i < count; i++)
        points[i] = uvs[corners[i]];
    size_t size = convex_hull(points, count, hull);
    double perimeter = 0, best = INFINITY, walked = 0;
    for (size_t i = 0; i < size; i++)
        perimeter += planar_distance(hull[i], hull[(i + 1) % size]);
    *fitted = oriented_box_along((vec2s){{1, 0}}, hull, size);
    // The best box lies along an edge of the hull. Of very many short edges, a sample will do.
    for (size_t i = 0; i < size; i++) {
        vec2s a = hull[i], b = hull[(i + 1) % size];
        double length = planar_distance(a, b);
        walked += length;
        if (length == 0 || (size > 2 * MAX_ANGLES && walked < perimeter / MAX_ANGLES))
            continue;
        walked = 0;
        oriented_box along =
            oriented_box_along(planar_point(((double)b.x - a.x) / length, ((double)b.y - a.y) / length), hull, size);
        double cost = cost_of(&along);
        if (cost < best)
            best = cost, *fitted = along;
    }
    *fitted = oriented_box_along(canonical_axis(fitted), hull, size);
    return true;
}
