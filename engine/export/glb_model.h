// model.glb: a copy of the source document, changed only where paint, a move or a removal made that necessary. So what
// the engine does not understand comes through as it was.
#pragma once

#include "export/export_images.h"

// Writes and seals the file. The objects' image files must be written, and not yet in place.
sb_result glb_model_write(const scene *scene, const export_images *objects, size_t count, staged_file *file,
                          const warner *warner, sb_error *error);
