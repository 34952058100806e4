// For live mode: which of the ring's rays may reach each tile of the picture. The GPU lists them from the picture's
// depth, so nothing is read back.
#pragma once

#include "render/render_context.h"

// Shader storage bindings.
enum { STORAGE_RING, STORAGE_BINS };

// Sets the context's tiles for a picture of this size. Call it before render_context_set_camera.
void ray_bins_choose_tiles(render_context *context, int width, int height);
// Fills the buffer, which it makes if it is 0, and binds it for VARIANT_BINNED. The ring must be bound.
sb_result ray_bins_fill(GLuint *buffer, render_context *context, const camera *camera, GLuint depth, sb_error *error);
