// A surface's triangles, laid out leaf by leaf of their tree, so that a cone transforms each nearby vertex once and
// reads memory in order.
#pragma once

#include "base/array.h"
#include "geometry/bvh.h"
#include "geometry/surface.h"

enum { CLUSTERS_LEAF_SIZE = 24 };

typedef struct cluster_triangle {
    uint8_t points[3]; // in its cluster
    // The cells that hold the texels it may own: a gutter's width around it on a UV seam, and otherwise just its own.
    uint16_t left, top, right, bottom;
} cluster_triangle;

typedef struct cluster {
    uint32_t first_point, point_count;
} cluster;

typedef struct clusters {
    cluster *of_node;            // for each node of the tree that is a leaf
    cluster_triangle *triangles; // in the order of the tree's items
    ARRAY(vec3s) points;
} clusters;

// The tree's leaves have CLUSTERS_LEAF_SIZE triangles at most. Free them whatever the result; false is out of memory.
bool clusters_build(clusters *clusters, const surface *surface, const bvh *tree);
void clusters_free(clusters *clusters);
