// Primitives that are compressed with Draco.
#pragma once

#include "import/model_file.h"

#define DRACO_EXTENSION "KHR_draco_mesh_compression"

bool draco_is_used(const document *document);
// Gives the accessors of each such primitive their data, and removes the extension from it.
sb_result draco_decompress(const model_file *file, document *document, sb_error *error);
