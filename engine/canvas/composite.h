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

// Rebuilds the combined pages that have changed in any layer. A layer's canvas may be NULL, and a hidden layer has an
// opacity of 0. After a failure, call it again with the same changes.
sb_result composite_update(compositor *compositor, canvas *const layers[SB_MAX_LAYERS],
                           const float opacities[SB_MAX_LAYERS], canvas *combined, sb_error *error);
void composite_free(compositor *compositor, const gpu *gl);
