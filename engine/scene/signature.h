// A shape's signature: enough of it to tell, after its model has been edited, how its vertices were moved as a whole.
#pragma once

#include "scene/scene.h"

enum { SIGNATURE_POINTS = 16 };

// It is the data of an SB_OP_REST, little-endian and with no padding. All is in the shape's own space.
typedef struct signature {
    uint64_t hash; // of its positions and triangles
    uint32_t triangle_count;
    float area;
    vec3s centroid;
    float covariance[3][3];         // of its surface
    vec3s points[SIGNATURE_POINTS]; // on triangles that are evenly spread through its list
} signature;

signature signature_of(const shape *shape);
// False if the bytes are not one.
bool signature_read(const void *bytes, size_t size, signature *read);

typedef struct signature_match {
    sb_pose shift; // takes the shape's vertices back to where they were
    bool reshaped; // they do not all land there
} signature_match;

signature_match signature_compare(const signature *earlier, const shape *shape);
