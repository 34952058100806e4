// assimp's materials in the document.
#pragma once

#include "geometry/mesh.h"
#include "import/assimp_scene.h"

// Gives the last part of `to` the material of `user`, which is added to the document if this is its first use. With
// UDIM textures, that part becomes one for each tile.
sb_result assimp_materials_use(assimp_scene *scene, const struct aiMesh *user, mesh *to, sb_error *error);
