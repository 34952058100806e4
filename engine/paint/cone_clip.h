// Clipping a triangle to a cone's window, and projecting what is left.
//
// Cone space has the nozzle at its origin, z along the axis, and x and y scaled so that the cone is |(x, y)| < z.
// Seen from the nozzle, a point is at (u, v) = (x, y) / z, and has the nearness w = 1 / z, which is linear in u and v
// over a plane. The window is the square |u|, |v| < CONE_WINDOW.
#pragma once

#include "painting/ray.h"

// A triangle that is cut by four sides and two depths.
enum { POLYGON_MOST_CORNERS = 9 };

// The edge that leaves a corner is part of the triangle's edge 0, 1 or 2, or else one of these.
enum { EDGE_OF_WINDOW = 3, EDGE_OF_DEPTH = 4 };

typedef struct polygon_corner {
    float u, v, w;
    vec2s mix; // the weights of the triangle's second and third corners
    int edge;
} polygon_corner;

// A point of the object's space, in cone space. The same point always gets the same bits.
static inline vec3s cone_point(const cone *cone, vec3s point) {
    vec3s offset = glms_vec3_sub(point, cone->origin);
    return v3(glms_vec3_dot(offset, cone->right) * (1 / cone->spread.x),
              glms_vec3_dot(offset, cone->up) * (1 / cone->spread.y), glms_vec3_dot(offset, cone->axis));
}

// Takes corners in cone space. Returns how many corners it wrote, or −1 if the triangle touches the nozzle.
int cone_clip(const cone *cone, const vec3s points[3], polygon_corner *corners);
// The same, without the quick ways for a triangle that is wholly inside or outside.
int cone_clip_plainly(const cone *cone, const vec3s points[3], polygon_corner *corners);

// a · (b × c), in double precision. Swapping b and c gives exactly its negative.
static inline double cone_volume(vec3s a, vec3s b, vec3s c) {
    return a.x * ((double)b.y * c.z - (double)b.z * c.y) + a.y * ((double)b.z * c.x - (double)b.x * c.z) +
           a.z * ((double)b.x * c.y - (double)b.y * c.x);
}

// The slope along u and v of the nearness of the triangle's plane, and the side that is seen: 1 for the front, −1 for
// the back, or 0 if the plane passes through the nozzle.
int cone_plane(const vec3s points[3], vec2s *slope);
