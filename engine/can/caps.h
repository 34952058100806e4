// The caps' widths, edges and flows.
#pragma once

#include "geometry/vector.h"

#include <spraybake/can.h>

// One second of this grip, with the surface at this distance.
sb_event caps_ray(const sb_grip *grip, float distance);
