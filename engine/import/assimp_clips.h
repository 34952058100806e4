// assimp's animations in the document, for every format but FBX. It gives keys alone, so every track is linear.
#pragma once

#include "import/assimp_scene.h"

// The nodes must have their meshes. Running out of memory sets the document's `json.failed`.
void assimp_clips_add(const assimp_scene *scene);
