// How a mesh bends: its bind pose, joint weights and morph targets. The arrays go by the mesh's vertices.
//
// A posed vertex, in the mesh's own space, is
//     sum(weight × joint matrix × (bind position + sum(morph weight × delta)))
// The object's scale and pose then place it. The mesh's own positions and normals are its still pose, unless it
// has `rest` values. Then they only identify it: saves and fingerprints hold their hash, so they have no morph weights.
#pragma once

#include "geometry/vector.h"

enum { DEFORM_MAX_JOINTS = SB_MAX_JOINTS, DEFORM_MAX_MORPHS = SB_MAX_MORPHS };

typedef struct deform {
    uint32_t influences;    // joints for each vertex: 4 or 8
    uint32_t joint_count;   // at least 1; a mesh with no skin has one joint, which carries all of it
    uint32_t morph_count;   // may be 0
    vec3s *bind_positions;  // one for each vertex
    vec3s *bind_normals;    // unit; zero means that of each triangle which uses the vertex
    uint16_t *joints;       // `influences` for each vertex, all below `joint_count`
    float *weights;         // `influences` for each vertex; they add up to 1
    vec3s *morph_positions; // deltas, at [morph × vertex_count + vertex]; NULL without morph targets
    vec3s *morph_normals;   // likewise; NULL if no target has normals
    bool reversed;          // the still pose mirrors the bind pose, and the triangles were turned to suit it
    float *rest;            // NULL, or the bend that gives the still pose: a matrix for each joint, then the weights
    // NULL, or the vertices that paint UVs and the canvas are made for, because some pose is far larger than the mesh's
    // own. It then has `rest` values too.
    vec3s *layout_positions, *layout_normals;
} deform;

// Frees the arrays and the block itself. NULL is allowed.
void deform_free(deform *deform);
