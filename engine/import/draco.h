// Primitives that are compressed with Draco. The Draco library has no C interface, so assimp does the decoding.
#pragma once

#include "scene/document.h"

#define DRACO_EXTENSION "KHR_draco_mesh_compression"

// Gives the accessors of each such primitive their data, and removes the extension from it.
sb_result draco_decompress(document *document, sb_error *error);
