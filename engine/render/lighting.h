// Keeping shadows, ambient light and reflections in step with the scene.
//
// Ambient light is baked around the fixed objects. Props are dynamic, and any other object becomes dynamic when it
// first moves. Moving a dynamic object redraws only its shadow.
#pragma once

#include "render/lamps.h"

// The finely textured objects get a light volume of their own, if they take up a small part of the scene.
enum { LIGHTING_VOLUMES = 2 };

typedef struct lighting {
    light_volume volumes[LIGHTING_VOLUMES];
    draw_light lights[LIGHTING_VOLUMES];
    int volume_count; // 0 until the light is baked
    lamps lamps;
    int shadow_size;
    ARRAY(tracked_object) tracked; // one for each object
    // The bake no longer fits the scene. It is done again once it is `rebake_delay` frames old, which grows while the
    // scene keeps changing.
    bool stale;
    int age, rebake_delay;
    GLuint reflection_map; // a cube map; 0 until something reflects
} lighting;

// These two functions change the framebuffer, the viewport and the draw list. The depth test must be on.
sb_result lighting_update(lighting *lighting, render_context *context, const preset *preset, sb_error *error);
// Binds the reflection map, which it draws the first time.
sb_result lighting_bind_reflection_map(lighting *lighting, render_context *context, sb_error *error);

// Returns the options that draw with this lighting.
draw_options lighting_options(const lighting *lighting, unsigned variant);

// Drops the baked light, so that the next frame bakes it again.
void lighting_forget(lighting *lighting, const gpu *gl);
void lighting_free(lighting *lighting, const gpu *gl);
