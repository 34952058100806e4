// The commands that act on the can, the paint, a prop or a stencil.
#pragma once

#include "app/game.h"

// Not for use during a replay. A command that has no meaning at the moment does nothing.
void actions_run(game *game, command asked);
