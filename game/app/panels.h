// Opens, closes and draws the panels that cover the scene, such as the menu and the gallery.
#pragma once

#include "app/state.h"

extern const binding panels_bindings[];

// SCREEN_PLAY closes the open one.
void panels_show(game *game, game_screen screen);
// Shows the file browser, whose choice comes back as the command `purpose`.
void panels_browse(game *game, int purpose);
// The open panel takes `navigation` as it is drawn. Returns what was chosen there, with its file in the game's `file`.
command panels_draw(game *game, command navigation);
