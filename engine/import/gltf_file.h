// Reading a .gltf or .glb file, with its buffers and images, into a document that stands alone.
#pragma once

#include "import/model_file.h"

// For a file of glTF version 1 it only sets the format to FORMAT_GLTF_1. Always free the document.
sb_result gltf_file_read(model_file *file, document *document, sb_error *error);
