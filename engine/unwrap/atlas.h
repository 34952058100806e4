// Generates paint UVs: cuts a surface into charts and packs them on a canvas.
#pragma once

#include "unwrap/unwrap.h"

// Writes a UV for each corner of the prepared surface, and sets its `width`, `height` and `limited`. False when out of
// memory.
bool atlas_generate(const mesh *source, const unwrap_def *def, surface *made, vec2s *corner_uvs);
