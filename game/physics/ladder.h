// The objects whose "ladder" property is "true", which the player climbs by walking at them.
#pragma once

#include "physics/static_geometry.h"

// Whether a body of `radius` whose feet are at `feet` has hold of a ladder. `towards` is then the level way to it.
bool ladder_find(const static_geometry *statics, vec3s feet, float radius, vec3s *towards);
// The upward speed of a climber who wishes to `walk` one way while they `look` another. It is 0 to hang on.
float ladder_climb_speed(vec3s towards, vec3s walk, vec3s look);
