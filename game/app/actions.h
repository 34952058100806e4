// The commands that act on the can, the paint, a prop, a stencil or the sketch.
#pragma once

#include "app/game.h"

// Not for use during a replay. A command that has no meaning at the moment does nothing.
void actions_run(game *game, command asked);
// Ends the placing of the sketch, or says why it cannot.
void actions_pin_sketch(game *game);
