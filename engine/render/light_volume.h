// A light volume is a box of the scene with a shadow map and a grid of ambient light of its own.
#pragma once

#include "render/draw_list.h"

// An object's state in the last frame. Dynamic objects are not baked into the ambient light.
typedef struct tracked_object {
    pose pose;
    box bounds;    // in the world
    uint64_t bend; // its serial number, or 0
    bool removed, dynamic, baked;
} tracked_object;

typedef struct light_volume {
    draw_light light;
    camera sun;
    GLuint framebuffer;
    box stale; // the part of the shadow map to draw again, in the sun's clip space
} light_volume;

// Draws the shadows, and bakes the ambient light around the objects that are marked as baked.
sb_result light_volume_create(light_volume *volume, render_context *context, box bounds, int shadow_size,
                              int probe_count, const tracked_object *tracked, sb_error *error);
void light_volume_free(light_volume *volume, const gpu *gl);

// Takes the objects that are not marked as baked off the context's list.
void light_volume_keep_baked(render_context *context, const tracked_object *tracked);

// Marks the shadows as stale where an object entered or left this world-space box.
void light_volume_invalidate(light_volume *volume, box bounds);
// Draws the stale shadows again.
void light_volume_update_shadows(light_volume *volume, render_context *context);
