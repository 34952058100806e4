// Paint cannot be drawn into a map that cannot be decoded. Such a primitive stays as it is in model.glb, and a copy
// that holds the paint alone is laid just over it.
#pragma once

#include "export/glb.h"

// `number` counts the primitives of the object's source mesh.
bool glb_overlay_is_needed(const export_images *images, uint32_t number);

// Appends the copy of `original` to `primitives`. `set` is the primitive's set of images.
sb_result glb_overlay_add(glb *glb, const export_images *images, uint32_t number, uint32_t set, wrap_mode wrap,
                          const cJSON *original, cJSON *primitives, sb_error *error);
