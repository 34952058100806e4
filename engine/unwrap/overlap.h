// Finds two triangles of a UV layout that overlap, with a k-d subdivision.
//
// All triangles have the same winding, so the number that cover a point changes only at the boundary: the edges with no
// neighbour. Any overlap therefore involves a boundary edge's triangle, and only the boundary's surroundings need a
// search.
#pragma once

#include "unwrap/planar.h"

typedef struct overlap_def {
    const vec2s *corners;      // three a triangle, none with a negative area
    const uint32_t *triangles; // those to search
    const uint32_t *boundary;  // the corners whose edges have no neighbour among them
    size_t triangle_count, boundary_count;
    // Two triangles may reach into each other by a hundredth of the smaller one's length, held between these two.
    double min_slack, max_slack;
    // If this is set, it is told of each overlapping pair, perhaps several times, and the search goes on while it is
    // true.
    bool (*tolerate)(void *user, uint32_t first, uint32_t second);
    void *user;
} overlap_def;

typedef enum overlap_result {
    OVERLAP_NONE,
    OVERLAP_FOUND,   // and `pair` says where
    OVERLAP_GAVE_UP, // the search was given up, to keep its time in step with the triangles
    OVERLAP_NO_MEMORY,
} overlap_result;

overlap_result overlap_find(const overlap_def *def, uint32_t pair[2]);

// The area that two triangles have in common. Neither has a negative area.
double overlap_area(const vec2s p[3], const vec2s q[3]);
