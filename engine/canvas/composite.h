// Combines the pages of an object's layers into the one canvas that is drawn, so that drawing costs the same however
// many layers there are.
#pragma once

#include "base/error.h"
#include "canvas/canvas.h"

// A zeroed one is ready; its GL objects are made on first use.
typedef struct compositor {
    GLuint program, buffer;
    ARRAY(uint32_t) places;
} compositor;

// Rebuilds the combined pages that have changed in any layer. A layer's canvas may be NULL, and a hidden layer has an
// opacity of 0. After a failure, call it again with the same changes.
sb_result composite_update(compositor *compositor, canvas *const layers[SB_MAX_LAYERS],
                           const float opacities[SB_MAX_LAYERS], canvas *combined, sb_error *error);
void composite_free(compositor *compositor, const gpu *gl);
