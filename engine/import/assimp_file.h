// Reading a file with assimp, which opens its material libraries through named_file.
#pragma once

#include "import/fbx_graph.h"
#include "import/mtl.h"

#include <assimp/scene.h>

// What is read beside assimp, because it drops or misreads it. It starts all zero.
typedef struct assimp_extras {
    mtl_library library;
    fbx_graph fbx;
    char *content; // of an FBX file, which its graph points into
} assimp_extras;

// Whatever the result, free the extras, and release the scene with aiReleaseImport if it is not NULL.
sb_result assimp_file_read(model_file *file, assimp_extras *extras, const struct aiScene **scene, sb_error *error);
