// An FBX file's animation stacks in the document. Their curves are sampled into linear tracks.
#pragma once

#include "import/assimp_scene.h"

// The nodes must have their meshes, and be matched with the file's Models.
sb_result fbx_clips_add(const assimp_scene *scene, sb_error *error);
