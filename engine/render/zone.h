// A zone is a box of the scene with a shadow map and a grid of ambient light of its own.
#pragma once

#include "render/draws.h"

// An object as the last frame saw it. Only one that is not loose gets baked into the ambient light.
typedef struct placement {
    pose pose;
    bool removed, loose, baked;
} placement;

typedef struct zone {
    draw_light light;
    camera sun;
    GLuint framebuffer;
    box stale; // the part of the shadow map to draw again, in the sun's clip space
} zone;

// Draws the shadows, and bakes the ambient light around the objects that are marked as baked.
sb_result zone_make(zone *zone, rig *rig, box bounds, int shadow_size, int probe_count, const placement *placements,
                    sb_error *error);
void zone_free(zone *zone, const gpu *gl);

// Takes the objects that are not marked as baked off the rig's list.
void zone_keep_baked(rig *rig, const placement *placements);

// Notes that something in this world-space box came or went.
void zone_disturb(zone *zone, box bounds);
// Draws the shadows of what was disturbed.
void zone_refresh(zone *zone, rig *rig);
