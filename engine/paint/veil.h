// A coarse grid over the window that tells how far the nozzle can possibly see in each square. It spares the UV pass
// the wide, hidden surfaces behind a near one. It errs only towards seeing more: a square counts as closed when one
// facet covers it, or several whose edges across it all pair up. No GL.
#pragma once

#include "paint/survey.h"

enum { VEIL_SIDE = 24 };

typedef struct veil {
    bool drawn;
    float nearness[VEIL_SIDE][VEIL_SIDE]; // whatever is less near is hidden; 0 where the square is open
} veil;

// Also empties the facets that it hides whole.
void veil_draw(veil *veil, survey *survey);

// True if all that lies from `low` to `high` in the window, and is no nearer than `most_w`, is hidden.
bool veil_hides(const veil *veil, vec2s low, vec2s high, float most_w);
