// The table of everything that the toolbar offers, and the screen that shows it with the can's panel.
//
// To offer a command, add a row to the table in toolbox.c.
#pragma once

#include "app/state.h"

// Starts on the first tab, at the tool that is in use.
void toolbox_open(game *game);
// Returns the command that was chosen, or none.
command toolbox_show(game *game, widgets *widgets);
// The studio's tab as a bar at the side, which stays open. Returns the command that was chosen, or none.
command toolbox_show_studio(const game *game, widgets *widgets, rect *area);
// In a view with a free pointer, a click on the can's card opens the toolbar. Call this before the click can spray.
void toolbox_take_input(game *game);
