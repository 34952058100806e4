// Merging a mesh's equal vertices and making up its missing normals. assimp's steps for these take far longer.
#pragma once

#include "geometry/mesh.h"

// Drops vertices that are unused or repeated, and keeps the triangles in their order. The mesh must have `normals`;
// with `smooth`, each that is zero becomes the mean of the triangles around it, creased where they meet sharply. False
// when out of memory: then free the mesh.
bool weld_mesh(mesh *mesh, bool smooth);
