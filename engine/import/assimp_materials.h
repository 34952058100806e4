// assimp's materials in the document.
#pragma once

#include "import/assimp_scene.h"

// Gives the index in the document of a mesh's material, adding it if this is its first use.
sb_result assimp_materials_use(assimp_scene *scene, const struct aiMesh *user, uint32_t *index, sb_error *error);
