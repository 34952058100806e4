// A zone is a box of the scene with a shadow map and a grid of ambient light of its own.
#pragma once

#include "render/draws.h"

typedef struct zone {
    draw_light light;
    camera sun;
    GLuint framebuffer;
    box stale; // the part of the shadow map to draw again, in the sun's clip space
} zone;

// Draws the shadows, and bakes the ambient light around the objects for which `fixed` is true.
sb_result zone_make(zone *zone, rig *rig, box bounds, int shadow_size, int probe_count, const bool *fixed,
                    sb_error *error);
void zone_free(zone *zone, const gpu *gl);

// Notes that something in this world-space box came or went.
void zone_disturb(zone *zone, box bounds);
// Draws the shadows of what was disturbed.
void zone_refresh(zone *zone, rig *rig);
