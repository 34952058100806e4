// Adding a mesh from a file that is not glTF to the document.
#pragma once

#include "geometry/mesh.h"
#include "scene/document.h"

// Welds the mesh, makes up the normals that are zero, and adds it with one primitive for each part, whose material is
// an index in the document. Of a deform block it writes the morph targets, and the joints and weights if there are any.
// Returns the new mesh's index, or -1 with `json.failed` set.
int mesh_writer_add(document *document, const char *name, mesh *mesh);

// A colour from sRGB channels between 0 and 1. Formats other than glTF have no alpha that viewers heed.
vec4s mesh_writer_color(float red, float green, float blue);

// Gives a node its matrix, unless that is the identity.
void mesh_writer_set_matrix(document *document, cJSON *node, mat4s matrix);

// One that is not finite becomes 0, which stands for none.
static inline vec3s mesh_writer_normal(vec3s given) {
    return v3_finite(given) ? v3_unit(given) : v3(0, 0, 0);
}
