// Arithmetic on triangles for the unwrapper. It is done in doubles, so that slivers and extreme scales keep their
// signs.
#pragma once

#include "geometry/vector.h"

#define PLANAR_NONE UINT32_MAX

// Corner c belongs to triangle c / 3, and also names the edge from it to the next corner.
static inline uint32_t planar_next(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

// fmin and fmax are library calls, for the sake of NaN, which never gets here.
static inline double planar_min(double a, double b) {
    return a < b ? a : b;
}

static inline double planar_max(double a, double b) {
    return a > b ? a : b;
}

static inline double planar_clamp(double value, double low, double high) {
    return planar_min(planar_max(value, low), high);
}

static inline vec2s planar_point(double x, double y) {
    return (vec2s){{(float)x, (float)y}};
}

static inline bool planar_same(vec2s a, vec2s b) {
    return a.x == b.x && a.y == b.y;
}

static inline double planar_distance(vec2s a, vec2s b) {
    double x = (double)b.x - a.x, y = (double)b.y - a.y;
    return sqrt(x * x + y * y);
}

// Twice the area; positive if the corners turn from x towards y.
static inline double planar_cross(vec2s a, vec2s b, vec2s c) {
    return ((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x);
}

static inline double planar_longest(const vec2s p[3]) {
    return planar_max(planar_distance(p[0], p[1]),
                      planar_max(planar_distance(p[1], p[2]), planar_distance(p[2], p[0])));
}

// The height over the longest edge, with the sign of the area.
static inline double planar_thickness(const vec2s p[3]) {
    double twice = planar_cross(p[0], p[1], p[2]);
    return twice == 0 ? 0 : twice / planar_longest(p);
}

// A triangle in space, laid out as (0, 0), (base, 0) and (along, height).
typedef struct planar_triangle {
    double base, along, height;
    vec3s normal;
} planar_triangle;

// All zero if the triangle has no area.
static inline planar_triangle planar_triangle_of(vec3s a, vec3s b, vec3s c) {
    double ux = (double)b.x - a.x, uy = (double)b.y - a.y, uz = (double)b.z - a.z;
    double vx = (double)c.x - a.x, vy = (double)c.y - a.y, vz = (double)c.z - a.z;
    double x = uy * vz - uz * vy, y = uz * vx - ux * vz, z = ux * vy - uy * vx, twice = sqrt(x * x + y * y + z * z);
    if (twice == 0)
        return (planar_triangle){0};
    double base = sqrt(ux * ux + uy * uy + uz * uz);
    return (planar_triangle){base, (ux * vx + uy * vy + uz * vz) / base, twice / base,
                             v3((float)(x / twice), (float)(y / twice), (float)(z / twice))};
}

static inline planar_triangle planar_triangle_at(const vec3s *positions, const uint32_t corners[3]) {
    return planar_triangle_of(positions[corners[0]], positions[corners[1]], positions[corners[2]]);
}

static inline double planar_triangle_area(const planar_triangle *shape) {
    return shape->base * shape->height / 2;
}

static inline double planar_triangle_thickness(const planar_triangle *shape) {
    double reach = planar_max(shape->along, shape->base - shape->along);
    double longest = planar_max(shape->base, sqrt(reach * reach + shape->height * shape->height));
    return longest > 0 ? shape->base * shape->height / longest : 0;
}

// The least and the most that any direction is scaled. `least` is negative for a mirror image.
typedef struct planar_stretch {
    double least, most;
} planar_stretch;

static inline planar_stretch planar_stretch_of(const planar_triangle *shape, const vec2s p[3]) {
    double a = ((double)p[1].x - p[0].x) / shape->base, c = ((double)p[1].y - p[0].y) / shape->base;
    double b = ((double)p[2].x - p[0].x - a * shape->along) / shape->height;
    double d = ((double)p[2].y - p[0].y - c * shape->along) / shape->height;
    double turn = sqrt((a + d) * (a + d) + (c - b) * (c - b)), skew = sqrt((a - d) * (a - d) + (c + b) * (c + b));
    return (planar_stretch){(turn - skew) / 2, (turn + skew) / 2};
}

typedef struct planar_box {
    vec2s low, high;
} planar_box;

static inline planar_box planar_box_empty(void) {
    return (planar_box){{{FLT_MAX, FLT_MAX}}, {{-FLT_MAX, -FLT_MAX}}};
}

static inline planar_box planar_box_add(planar_box box, vec2s p) {
    return (planar_box){{{p.x < box.low.x ? p.x : box.low.x, p.y < box.low.y ? p.y : box.low.y}},
                        {{p.x > box.high.x ? p.x : box.high.x, p.y > box.high.y ? p.y : box.high.y}}};
}
