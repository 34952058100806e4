// The keys that matter now, in the corner of the screen.
#pragma once

#include "screens/hud.h"

void hints_show(draw *draw, const hud_state *state);
