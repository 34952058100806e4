// A coarse grid over the window that tells how far the nozzle can possibly see in each square. It spares the UV pass
// the wide, hidden surfaces behind a near one. It errs only towards seeing more: a square counts as closed when one
// facet covers it, or several whose edges across it all pair up. No GL.
#pragma once

#include "paint/cone_cull.h"

enum { COARSE_DEPTH_SIDE = 24 };

typedef struct coarse_depth {
    bool drawn;
    float nearness[COARSE_DEPTH_SIDE][COARSE_DEPTH_SIDE]; // whatever is less near is hidden; 0 where the square is open
} coarse_depth;

// Also empties the facets that it hides whole.
void coarse_depth_draw(coarse_depth *coarse_depth, cone_cull *cone_cull);

// True if all that lies from `low` to `high` in the window, and is no nearer than `most_w`, is hidden.
bool coarse_depth_hides(const coarse_depth *coarse_depth, vec2s low, vec2s high, float most_w);
