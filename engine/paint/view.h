// What drawing a frame needs of the paint: GL names that the painter owns.
#pragma once

#include "gpu/gpu.h"

// Each is 0 where the object has none.
typedef struct canvas_view {
    GLuint paint;  // RGBA16 with mipmaps: linear, premultiplied
    GLuint finish; // RG16 likewise: gloss and metalness in red and green, premultiplied by the paint's alpha
    // R32F, linear filtering, one texel for each 16 of the canvas: the time of the last ray there, or
    // -PAINT_DRYING_SECONDS.
    GLuint painted_at;
    double last_painted; // the highest time in `painted_at`
} canvas_view;

#define PAINT_DRYING_SECONDS 6.0f
