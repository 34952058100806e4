// What one cone reaches: the objects, and their triangles as the nozzle sees them. No GL.
//
// Cone space has the nozzle at its origin, z along the axis, and x and y scaled so that the cone is |(x, y)| < z.
// Seen from the nozzle, a point is at (u, v) = (x, y) / z, and has the nearness w = 1 / z, which is linear in u and v
// over a plane.
#pragma once

#include "paint/poses.h"
#include "paint/ray.h"

// Triangles are trimmed to |u|, |v| < this. The margin around the cone is for the depth test's filter.
#define CONE_CULL_WINDOW 1.15f

// Shares of the nearness. The depth test's own bias, in shaders/paint/visibility.glsl, lies between the two.
#define CONE_CULL_SAME_PLANE 1e-4f
#define CONE_CULL_SURELY_BEHIND 2e-3f

// A triangle, trimmed by four sides and the range.
enum { CONE_CULL_MOST_CORNERS = 8 };

typedef struct cone_cull_corner {
    float u, v, w;
    vec2s mix;      // the weights of the triangle's second and third vertices
    unsigned aside; // a bit for each side of an octagon around the cone that it lies beyond
} cone_cull_corner;

// The part of a triangle that is in the window and in range: a convex polygon.
typedef struct facet {
    uint32_t item; // its triangle's place among the items of the shape's tree
    uint32_t first_corner;
    uint8_t corner_count; // 0 once it is known to play no part
    bool front, trimmed;
    vec2s slope; // of w, along u and v
    float least_w, most_w;
} facet;

typedef struct cone_cull_target {
    const object *object;
    cone cone; // in the object's space
    uint32_t first_facet, facet_count;
} cone_cull_target;

// It keeps its memory from one cone to the next. A zeroed one is empty.
typedef struct cone_cull {
    ARRAY(cone_cull_target) targets; // in the scene's order
    ARRAY(facet) facets;
    ARRAY(cone_cull_corner) corners;
} cone_cull;

void cone_cull_free(cone_cull *cone_cull);

// These two are false when out of memory.
// Lists the objects whose bounds the cone may reach, with no facets yet.
bool cone_cull_objects(cone_cull *cone_cull, const scene *scene, const stage *stage, const cone *cone);
bool cone_cull_triangles(cone_cull *cone_cull);

// A point of the object's space, in cone space.
static inline vec3s cone_cull_point(const cone *cone, vec3s point) {
    vec3s offset = glms_vec3_sub(point, cone->origin);
    return v3(glms_vec3_dot(offset, cone->right) * (1 / cone->spread.x),
              glms_vec3_dot(offset, cone->up) * (1 / cone->spread.y), glms_vec3_dot(offset, cone->axis));
}

// The nearness of a facet's plane, anywhere in the window.
static inline float cone_cull_plane_w(const cone_cull *cone_cull, const facet *facet, float u, float v) {
    const cone_cull_corner *anchor = &cone_cull->corners.items[facet->first_corner];
    return anchor->w + facet->slope.x * (u - anchor->u) + facet->slope.y * (v - anchor->v);
}

static inline uint64_t cone_cull_corner_hash(const cone_cull_corner *corner) {
    uint64_t place;
    uint32_t w;
    memcpy(&place, &corner->u, sizeof place);
    memcpy(&w, &corner->w, sizeof w);
    place = (place + w * 0xbf58476d1ce4e5b9u) * 0x9e3779b97f4a7c15u;
    return place ^ place >> 29;
}

// Two facets that share an edge, and face the same way, have hashes for it that add up to 0.
static inline uint64_t cone_cull_edge_hash(const cone_cull_corner *from, const cone_cull_corner *to) {
    uint64_t a = cone_cull_corner_hash(from), b = cone_cull_corner_hash(to);
    return a * (b >> 17) - b * (a >> 17);
}
