// scene.glb: every object as a node, with its mesh and its materials.
#pragma once

#include "export/export_images.h"

// The objects' images must be written, and not yet in place. It seals the file.
sb_result glb_scene_write(const export_images *exports, size_t count, const material_library *library,
                          staged_file *file, sb_error *error);
