// What drawing a frame needs of the paint: GL names that the painter owns.
#pragma once

#include "gpu/gpu.h"

#include <cglm/struct.h>
#include <spraybake/render.h>

// One slot of the ring, as shaders see it.
typedef struct live_ray {
    vec4s color_amount;  // linear
    vec4s origin_spread; // the spread is the tangent of the half-angle
    vec4s axis_start;    // a negative start time marks an empty slot
} live_ray;

typedef struct live_ring {
    GLuint buffer;               // a shader storage buffer of SB_LIVE_RAYS slots
    live_ray rays[SB_LIVE_RAYS]; // a copy of it
    uint32_t oldest;             // the slot that is overwritten next; the order of painting starts here
    uint32_t count;
    uint64_t revision; // rises with each change
} live_ring;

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
