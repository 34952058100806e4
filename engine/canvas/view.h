// What drawing needs of one object's paint: GL names that the canvas store owns.
#pragma once

#include "gpu/gpu.h"
#include "shaders/paint/constants.glsl"

// Each is 0 where the object has none. shaders/lib/pages.glsl samples the others through the table.
typedef struct canvas_view {
    GLuint table;
    GLuint paint;   // RGBA16 with mipmaps: linear, premultiplied
    GLuint finish;  // RG16 likewise: gloss and metalness in red and green, premultiplied by the paint's alpha
    GLuint wetness; // R32F, one texel for each WET_STEP of the paint: the time at which it is dry
    double dry_at;  // the highest of those times
} canvas_view;
