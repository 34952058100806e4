// What a surface's triangles are to each other and to the canvas. None of it changes when the surface moves or bends.
#pragma once

#include "geometry/bvh.h"
#include "geometry/surface.h"

enum {
    TRIANGLE_DOUBLE_SIDED = 1,
    TRIANGLE_CUTOUT = 2,  // its material may have holes
    TRIANGLE_LARGE = 4,   // it spans well over a cell of the canvas
    TRIANGLE_ON_SEAM = 8, // one of its corners is on the border of a chart
};

// Edge i runs from corner i to corner i + 1. An edge's twin joins the same two points the other way round.
typedef struct triangle_info {
    // Unless it is large: the cells whose texels it may own, which are its own and, if it touches a seam, those within
    // a gutter's width. They lie in 2 × 2 pages from `page` on, and each of those has 16 bits, all row by row.
    uint64_t cells;
    uint32_t page;
    uint32_t planar_group; // large triangles that are joined by their edges and lie in one plane share this number
    uint8_t flags;
    uint8_t open_edges;  // a bit for each edge that has no twin, or several, or a cut-out on either side
    uint8_t seam_edges;  // a bit for each edge on the border of its chart
    uint8_t group_edges; // a bit for each edge on the border of its planar group
} triangle_info;

// One leaf of the tree.
typedef struct cluster_info {
    uint32_t large, double_sided, open, merged; // a bit for each triangle
    // The cells of the `merged` triangles together, laid out as one triangle's are. They are the small ones that fit.
    uint32_t page;
    uint64_t cells;
} cluster_info;

typedef struct topology {
    triangle_info *triangles; // in the order of the tree's items
    cluster_info *clusters;   // for each of its nodes
    // For each vertex, the sine of the widest angle between its normal and a triangle around it, in steps of
    // TOPOLOGY_DEVIATION_STEP. It is 0 where the shading is flat.
    uint8_t *deviations;
    // A shell is a closed, single-sided surface that faces inwards, such as a room or a toon outline. For each of the
    // mesh's triangles, a number for its shell, or 0 if it is in none. NULL if the mesh has no shell.
    uint32_t *shells;
} topology;

// From outside, paint passes through a shell. `enclosing` is the one that the nozzle is in, or 0.
static inline bool topology_is_passed(const topology *topology, uint32_t triangle, uint32_t enclosing) {
    return topology->shells && topology->shells[triangle] && topology->shells[triangle] != enclosing;
}

#define TOPOLOGY_DEVIATION_STEP (1.0f / 1024)

// `part_flags` holds TRIANGLE_DOUBLE_SIDED and TRIANGLE_CUTOUT for each part of the mesh. Vertices at one position
// count as one point, unless `motions`, which may be NULL, has different numbers for them because they bend apart.
// Free the topology whatever the result; false is out of memory.
bool topology_build(topology *topology, const surface *surface, const bvh *tree, const uint8_t *part_flags,
                    const uint64_t *motions);
void topology_free(topology *topology);

// The highest mip level that each part of a canvas can be sampled at without reading another chart's texels. Gutters
// keep charts apart up to level 2. Each further level needs twice the distance from the chart's border.
// For each page, row by row, 3 bits for each of its quarters, likewise. NULL when out of memory; free it.
uint16_t *mip_limits_find(const surface *surface, const bvh *tree, const topology *topology);
