// The one dispatcher. It finds a command's binding and runs it, whether it comes from a key, the gamepad or a panel.
#pragma once

#include "app/state.h"

// A command that comes with a file has it in the game's `file`. Returns the command if it is for the open panel's
// widgets, and otherwise none.
command commands_run(game *game, command asked);
// For what was chosen on a panel, which closes first.
void commands_run_chosen(game *game, command chosen);
// False if closing the painting would lose paint. The game then asks the player, and `asked` waits for the answer.
bool commands_may_leave(game *game, command asked);
