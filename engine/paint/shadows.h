// Settles on the CPU what is certain about a cone's shadows, so that most rays need no depth map.
#pragma once

#include "paint/cone_cull.h"

// Empties the facets that are wholly hidden or can hide nothing. True if what is left may shadow itself.
bool shadows_settle(cone_cull *cone_cull);
