// Streaming brings each drawn page to the level of detail that the views need, once not all pages fit the pool.
//
// A sweep over several frames goes through the pages, and gives each its wanted level from its distance to the eyes.
// Pages with too much detail become spare, and those with too little are loaded into their room. If the pool cannot
// hold all that is wanted, a bias makes pages coarser: first those out of view, and then all.
#pragma once

#include "canvas/canvas_store.h"

#include <spraybake/paint.h>

// A need is a mip level in quarters, and may be below 0.
enum { STREAMING_LEAST_NEED = -16, STREAMING_NEEDS = 48 };

typedef struct streaming_view {
    vec3s eye, forward;
    float pixel;        // metres, at a depth of one metre, or in an orthographic view at any depth
    float sine, cosine; // of the angle from `forward` to a corner
    float radius;       // metres from the middle of an orthographic view to a corner; 0 for perspective
} streaming_view;

// A page by its place, as its canvas may go before it is loaded.
typedef struct streaming_load {
    uint32_t object, place;
    uint64_t canvas; // when that was created
} streaming_load;

// A zeroed one has no views.
typedef struct streaming {
    streaming_view views[SB_MAX_VIEWPOINTS];
    uint32_t view_count;
    uint32_t object, place;                    // where the sweep is
    uint32_t page_count;                       // in the last sweep
    uint32_t swept, needs[STREAMING_NEEDS][2]; // so far in this one: the pages, and their channels, unseen and seen
    int bias;
    uint64_t state;      // a hash of the views, the canvases and the objects' poses
    uint32_t due_sweeps; // before all that is wanted in that state is known
    ARRAY(streaming_load) loads;
    size_t most_loads; // that have waited since the list was last empty
} streaming;

// Takes the views, and tells whether streaming_step has anything to do. It makes no GL call.
bool streaming_look(streaming *streaming, const canvas_store *store, const sb_viewpoint *viewpoints, uint32_t count);
// Does a frame's share and never waits for the GPU, or with `wait` does it all.
sb_result streaming_step(streaming *streaming, canvas_store *store, bool wait, sb_error *error);

static inline bool streaming_is_busy(const streaming *streaming) {
    return streaming->due_sweeps > 0 || streaming->loads.count > 0;
}
