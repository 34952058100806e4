// Keeps a mesh's own UVs as its paint UVs, where the policy allows that, and sizes the canvas for them.
#pragma once

#include "unwrap/unwrap.h"

// Sets `uv_note` and `uvs_kept` of a prepared surface, and frees its mesh's UV sets. If a set is kept, it also sets the
// paint UVs, the texture sets and the canvas's size. False when out of memory.
bool uv_keep(surface *made, const unwrap_def *def);
