// assimp's meshes in the document. Those of one node become the primitives of one mesh, which other nodes may share.
#pragma once

#include "import/assimp_scene.h"

// Gives the nodes their meshes and skins. Points and lines are left out, with a warning.
sb_result assimp_meshes_add(assimp_scene *scene, sb_error *error);
