// A coarse depth map of the window, like one level of a Hi-Z buffer: how far the nozzle can possibly see in each
// square. It spares the hidden parts of wide surfaces their pages and their UV pass.
//
// Its occluders are planar groups of large triangles, and curved sheets. One closes a square only if it covers the
// square's centre and no edge of its border touches the square, so the map errs only towards seeing more. No GL.
#pragma once

#include "paint/sheets.h"

enum { COARSE_DEPTH_SIDE = 32 };

typedef struct coarse_occluder {
    uint32_t group; // its planar group
    uint32_t item;
} coarse_occluder;

// A zeroed one hides nothing.
typedef struct coarse_depth {
    float nearness[COARSE_DEPTH_SIDE][COARSE_DEPTH_SIDE]; // whatever is less near is hidden; 0 where it is open
    float nearest;                                        // the highest of those in the view
    ARRAY(coarse_occluder) occluders;
    sheets sheets;
} coarse_depth;

void coarse_depth_free(coarse_depth *depth);

// False when out of memory.
bool coarse_depth_draw(coarse_depth *depth, const cone_cull *cull);
// Adds the curved occluders to a map that has been drawn. They take longer to find. False when out of memory.
bool coarse_depth_add_sheets(coarse_depth *depth, const cone_cull *cull);

// True if something that is no nearer than `most_w` could be hidden at all.
static inline bool coarse_depth_may_hide(const coarse_depth *depth, float most_w) {
    return depth->nearest > most_w * (1 + CONE_SURELY_BEHIND);
}

// True if all that lies from `low` to `high` in the window, and is no nearer than `most_w`, is hidden, and is too far
// from a shadow's edge for the depth test's filter to reach.
bool coarse_depth_hides(const coarse_depth *depth, vec2s low, vec2s high, float most_w);

enum { WINDOW_BOXES = 16 };

// Rectangles of the window, and the most nearness of what lies in each.
typedef struct window_boxes {
    float left[WINDOW_BOXES], top[WINDOW_BOXES], right[WINDOW_BOXES], bottom[WINDOW_BOXES], most_w[WINDOW_BOXES];
} window_boxes;

// As coarse_depth_hides, for each box that has a bit in `asked`. It returns the bits of those that are hidden.
unsigned coarse_depth_hides_boxes(const coarse_depth *depth, const window_boxes *boxes, unsigned asked);
