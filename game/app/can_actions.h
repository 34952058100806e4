// The commands that change the can in the hand.
#pragma once

#include "app/game.h"

// A command that is none of them does nothing.
void can_actions_run(game *game, command asked);
