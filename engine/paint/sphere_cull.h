// Tests the bounding spheres of one cluster's triangles against a cone, all at once. It errs only towards true.
#pragma once

#include "geometry/clusters.h"
#include "painting/ray.h"

// Triangles within this many cone radii of the axis can affect the depth test's filter. This disc is "the view".
#define CONE_VIEW 1.05f
// The probe is one line through the view. It is off the axis and off every simple angle, so that square arrangements
// do not put an edge on it.
#define PROBE_U 0.2137f
#define PROBE_V 0.1291f

// One cone, in an object's space.
typedef struct sphere_query {
    vec3s origin, across, upward, axis; // the middle two are divided by the cone's spread
    float start, range, slack;
    float widest; // the largest radius of a small triangle, as a share of its depth
    // How fast the distances from the cone, from the view, from the window and from the probe can change.
    float cone_gradient, view_gradient, window_gradient, probe_gradient;
} sphere_query;

// Each mask has a bit for each triangle. A small triangle is one that is narrow in the window and not large.
typedef struct sphere_results {
    uint32_t polygons;                   // the others, where they may be in the window
    uint32_t small;                      // those that may be in the view; the rest describes only these
    uint32_t in_cone, near_probe, front; // a triangle that is seen edge-on shows both its front and its back
    bool any_back, any_at_limit;         // the limits are the cone's start and range
    float nearest, farthest;             // depths
} sphere_results;

// `slack` is how far rounding may have moved a point.
sphere_query sphere_query_make(const cone *cone, float slack);
// `large` has a bit for each triangle that is large on the canvas.
void sphere_cull(const sphere_query *query, const clusters *clusters, const bvh_node *leaf, uint32_t large,
                 sphere_results *results);
