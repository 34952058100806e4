// Carries out commands, whether they come from a key, the gamepad or a panel.
#pragma once

#include "app/game.h"

// `file` is for those that come with one. It returns the command if that is for the open panel's widgets, and otherwise
// none.
command commands_run(game *game, command asked, const char *file);
// For what was chosen on a panel, which closes first.
void commands_run_chosen(game *game, command chosen, const char *file);
void commands_show_screen(game *game, game_screen screen);
// Shows the file browser, whose choice comes back as the command `purpose`.
void commands_browse(game *game, command purpose);
// The gate on every way out of a painting. If paint would be lost, it asks the player, and `asked` waits for the
// answer.
bool commands_may_leave(game *game, command asked, const char *file);
