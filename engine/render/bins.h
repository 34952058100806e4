// For live mode: which of the ring's rays may reach each tile of the picture. The GPU lists them from the picture's
// depth, so nothing is read back.
#pragma once

#include "render/rig.h"

// Shader storage bindings.
enum { STORAGE_RING, STORAGE_BINS };

// Sets the rig's tiles for a picture of this size. Call it before rig_look_through.
void bins_choose_tiles(rig *rig, int width, int height);
// Fills the buffer, which it makes if it is 0, and binds it for VARIANT_BINNED. The ring must be bound.
sb_result bins_fill(GLuint *buffer, rig *rig, const camera *camera, GLuint depth, sb_error *error);
