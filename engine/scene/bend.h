// Bending an object: linear blend skinning with morph targets, or positions that the host gives.
//
// A bend holds only what was given, and bounds that cost little to find. The vertices are worked out when something
// first needs them, and each object keeps them for the bend that was asked for last.
#pragma once

#include "base/error.h"
#include "geometry/clusters.h"
#include "geometry/deform.h"

#include <spraybake/world.h>

struct object;
struct shape;

// What a shape needs in order to bend. All zero is a rigid one.
typedef struct bend_basis {
    const deform *deform; // its mesh's
    bool cloth, smooth;   // `smooth` is false for cloth that was given no normals
    uint32_t mesh_vertices;
    vec3s scale;
    box *joint_bounds;    // around the bind positions that each joint moves
    vec3s *morph_extents; // the longest that each target moves a vertex along each axis
} bend_basis;

// It never changes, and is shared by counting references.
typedef struct bend {
    uint64_t serial; // no other bend of the scene has had it
    uint32_t references;
    bool mirrored;  // against the still pose, so the winding no longer gives the triangles' fronts
    box bounds;     // in the object's space
    size_t count;   // of the values
    float values[]; // 16 for each joint and then one for each morph target, or 3 for each vertex of cloth
} bend;

typedef struct bent_mesh {
    uint64_t serial; // of the bend that it holds
    vec3s *positions, *normals;
    clusters clusters;
    sb_geometry geometry;
} bent_mesh;

// False when out of memory. Always free the basis.
bool bend_basis_build(bend_basis *basis, const mesh *source, bool cloth, vec3s scale);
void bend_basis_free(bend_basis *basis);
// How many values a bend of this basis has.
size_t bend_value_count(const bend_basis *basis);
// For each of a surface's vertices, a number that differs between two only if they may move apart. NULL when out of
// memory; free it.
uint64_t *bend_motions(const bend_basis *basis, const uint32_t *sources, uint32_t count);

// Copies bend_value_count floats, which need not be aligned, and refuses those that are not finite.
sb_result bend_create(const bend_basis *basis, const void *values, uint64_t serial, bend **made, sb_error *error);
// Both allow NULL.
bend *bend_retain(bend *bend);
void bend_release(bend *bend);

// Moves the vertices of a shape that is being made to the still pose that its `rest` values give, if it has any. False
// when out of memory.
bool bend_to_rest(struct shape *shape);

// The object's triangles in this bend, or in its still pose for NULL. They last until it is asked for another bend.
// NULL when out of memory.
const clusters *bend_clusters(const struct object *object, const bend *bend);
void bend_free_mesh(bent_mesh *mesh);
