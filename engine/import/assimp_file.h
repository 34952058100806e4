// Reading a file with assimp, which opens it and its material libraries through file_search.
#pragma once

#include "import/mtl.h"

#include <assimp/scene.h>

// Release the scene with aiReleaseImport, if it is not NULL, whatever the result. An OBJ file's material libraries are
// also read into `library`.
sb_result assimp_file_read(model_file *file, mtl_library *library, const struct aiScene **scene, sb_error *error);

// Fails with the reason for assimp's last failure.
sb_result assimp_file_failure(sb_error *error);

// Refuses faces whose vertices are not there. assimp's own validation refuses a whole file for one empty mesh.
sb_result assimp_file_check_meshes(const struct aiScene *scene, sb_error *error);
