// The steady hand: the view holds still while a free pointer aims the can. It pans by sliding the eye along the wall,
// and zooms by narrowing the field of view, so the eye never goes through anything.
#pragma once

#include "play/camera.h"

void steady_begin(camera *camera, const sb_world *world);
// Puts the eye back where the player stands. It does nothing unless the view is steadied.
void steady_end(camera *camera);

// Places on the screen run from 0 to 1, across and down.
// Slides the view so that what was seen at one place is seen at the other.
void steady_pan(camera *camera, const sb_world *world, vec2s from, vec2s to);
// Zooms in by notches of the wheel, keeping what is seen at `fixed` there.
void steady_zoom(camera *camera, const sb_world *world, float notches, vec2s fixed);
