// Combines the pages of an object's layers into the one canvas that is drawn, so that drawing costs the same however
// many layers there are. It works in whole numbers, so flat pages come out the same on the CPU as on the GPU.
#pragma once

#include "canvas/canvas.h"

// As in shaders/paint/composite.comp. A flat source has its values here, and the clear slot as its places.
typedef struct composite_source {
    uint32_t values[4];
    uint32_t values_at, cover_at, cover, opacity;
} composite_source;

typedef struct composite_job {
    uint32_t at, first_source, end_source;
} composite_job;

// A zeroed one is ready; its GL objects are made on first use.
typedef struct compositor {
    GLuint program, buffers[2];
    ARRAY(tile_request) loads;
    ARRAY(page_request) pages;
    ARRAY(composite_source) sources;
    ARRAY(composite_job) jobs;
} compositor;

// How the layers lie, from the lowest up.
typedef struct layer_stack {
    uint8_t layers[SB_MAX_LAYERS];
    float opacities[SB_MAX_LAYERS]; // by layer; 0 for a hidden one
} layer_stack;

// Lays one texel over another, at an opacity from 0 to 65,535.
void composite_over(const uint16_t upper[CHANNELS][4], uint32_t opacity, uint16_t lower[CHANNELS][4]);

// Rebuilds the combined pages that have changed in any layer. A layer's canvas may be NULL.
// After a failure, call it again with the same changes.
sb_result composite_update(compositor *compositor, canvas *const canvases[SB_MAX_LAYERS], const layer_stack *stack,
                           canvas *combined, sb_error *error);
void composite_free(compositor *compositor, const gpu *gl);
