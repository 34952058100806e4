// scene.glb: every object as a node, with its mesh and its materials.
#pragma once

#include "export/sheet.h"

// The sheets' layers must be written, and not yet in place. It seals the file.
sb_result glb_scene_write(const sheet *sheets, size_t count, const palette *palette, staged_file *file,
                          sb_error *error);
