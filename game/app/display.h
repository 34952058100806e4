// Draws a frame: the scene with its effects, then the interface.
#pragma once

#include "app/game.h"

// The open panel takes `navigation` as it is drawn. Returns what was chosen there, with its file if it has one.
command display_frame(game *game, command navigation, float seconds, path *file);
// Shows a page that stands in for frames while a scene loads.
void display_loading(game *game, const char *name);
