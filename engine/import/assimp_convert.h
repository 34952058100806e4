// OBJ, FBX, DAE, STL, 3DS and glTF 1 files as documents, through assimp.
#pragma once

#include "import/model_file.h"

// Adds the file's nodes, with the root first, and its meshes, materials, skins, clips, cameras and lights.
sb_result assimp_convert(model_file *file, document *document, sb_error *error);
