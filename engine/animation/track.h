// Interpolating a track's keys, as glTF defines it.
#pragma once

#include "animation/animation.h"

// Writes the track's `width` floats. A rotation comes out as a unit quaternion.
void track_sample(const animation_track *track, float time, float *value);
