// A scene's point and spot lights, called lamps here, with a shadow map for each spot.
//
// The medium and high presets evaluate each lamp that reaches an object at every pixel. The low preset reads a grid
// instead, which holds the sum of all the lamps with their shadows, so its cost does not depend on their number.
#pragma once

#include "render/light_volume.h"

// A zeroed one has no lamps.
typedef struct lamps {
    lamp_reach reaches[MAX_LAMPS];
    camera cameras[MAX_LAMPS]; // of the lamps that have shadows
    int count;
    uint32_t shadowed; // a bit for each lamp that has a shadow map
    uint32_t stale;    // and for each whose map must be drawn again
    GLuint block, shadows, grid, framebuffer;
} lamps;

// Returns how many lamps the renderer would draw if it had no limit. A studio has none.
size_t lamps_wanted(const model_look *look);

// Draws the shadows of the objects that are marked as baked, and bakes the grid inside `bounds`.
sb_result lamps_create(lamps *lamps, render_context *context, box bounds, int shadow_size,
                       const tracked_object *tracked, sb_error *error);
void lamps_free(lamps *lamps, const gpu *gl);

// Marks the shadows as stale where an object entered or left this world-space box.
void lamps_invalidate(lamps *lamps, box bounds);
// Draws the stale shadow maps again. The grid stays as it was baked.
void lamps_update_shadows(lamps *lamps, render_context *context);

// Binds what VARIANT_LAMPS reads, with or without VARIANT_FAST.
void lamps_bind(const lamps *lamps, const gpu *gl, bool fast);
// Adds a halo around each lamp to the bound picture, at dusk. The lamps must be bound.
void lamps_draw_halos(const lamps *lamps, render_context *context);
