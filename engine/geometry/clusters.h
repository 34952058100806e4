// A surface in one pose, laid out for culling. A cluster is one leaf of the triangles' tree. Each triangle has a
// bounding sphere and a plane, in arrays that vector instructions can read.
#pragma once

#include "geometry/bvh.h"
#include "geometry/mesh.h"

enum { CLUSTER_SIZE = 24 };

// The sphere is around the centroid, and the normal is the triangle's own.
typedef enum cluster_column {
    CLUSTER_X,
    CLUSTER_Y,
    CLUSTER_Z,
    CLUSTER_RADIUS,
    CLUSTER_NORMAL_X,
    CLUSTER_NORMAL_Y,
    CLUSTER_NORMAL_Z,
    CLUSTER_COLUMNS
} cluster_column;

typedef struct clusters {
    const vec3s *positions, *normals; // the owner's
    uint32_t (*triangles)[3];         // likewise
    bvh tree;
    float *columns[CLUSTER_COLUMNS]; // in the order of the tree's items, with CLUSTER_SIZE zeros after the last
    bool *stale;                     // for each node: its columns are of an earlier pose. NULL if it never bends
    bool mirrored;                   // the triangles' fronts are on the other side from that which their winding gives
} clusters;

// The mesh must outlast the clusters. Free them whatever the result; false is out of memory.
bool clusters_build(clusters *clusters, const mesh *mesh);
// The same tree over other vertex arrays, which the caller fills and then refits to.
bool clusters_copy(clusters *copy, const clusters *original, const vec3s *positions, const vec3s *normals);
void clusters_free(clusters *clusters);

// Brings it up to date with its positions. A copy's columns wait for clusters_refresh.
void clusters_refit(clusters *clusters);
// Call it before reading a leaf's columns.
void clusters_refresh(const clusters *clusters, const bvh_node *leaf);

static inline box clusters_bounds(const clusters *clusters) {
    return clusters->tree.nodes[0].bounds;
}
