// The controls that stay beside the scene in the orbit view: the studio's bar at the right, and the panel of the tool
// in hand at the left. The scene goes on taking the pointer everywhere else.
#pragma once

#include "app/state.h"

// Takes what the pointer does to them out of the frame's input. Call this before that input can spray or zoom.
void dock_take_input(game *game);
// Draws them. Returns the command that was chosen on the bar, or none.
command dock_show(game *game);
