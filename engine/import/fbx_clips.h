// An FBX file's poses in the document: the one at rest, and a clip of linear tracks for each take.
#pragma once

#include "import/assimp_scene.h"

// The nodes must have their meshes, and be matched with the file's Models.
sb_result fbx_clips_add(const assimp_scene *scene, sb_error *error);
