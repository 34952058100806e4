// A PLY file as a document. assimp is not used, since it mixes up the UVs and colours that scans keep on their faces,
// and each of its versions misreads some binary files.
#pragma once

#include "import/model_file.h"

// Adds one node, with its mesh and materials.
sb_result ply_convert(model_file *file, document *document, sb_error *error);
