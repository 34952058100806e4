// Keeping shadows, ambient light and reflections in step with the scene.
//
// Ambient light is baked around the fixed objects. Props are never fixed, and any other object stops being so when it
// first moves, so that only its shadow is drawn again from then on.
#pragma once

#include "render/zone.h"

// The finely textured objects get a zone of their own, if they take up a small part of the scene.
enum { LIGHTING_ZONES = 2 };

typedef struct lighting {
    zone zones[LIGHTING_ZONES];
    draw_light lights[LIGHTING_ZONES];
    int zone_count; // 0 until the light is baked
    int shadow_size;
    ARRAY(placement) placements; // one for each object
    // The bake no longer fits the scene. It is done again once it is `patience` frames old, which grows while the scene
    // keeps changing.
    bool stale;
    int age, patience;
    GLuint surroundings; // a cube map; 0 until something reflects
} lighting;

// These two leave the framebuffer, the viewport and the rig's list changed. They expect the depth test on.
sb_result lighting_update(lighting *lighting, rig *rig, int shadow_size, sb_error *error);
// Binds the surroundings, which it draws the first time.
sb_result lighting_reflect(lighting *lighting, rig *rig, sb_error *error);

void lighting_free(lighting *lighting, const gpu *gl);
