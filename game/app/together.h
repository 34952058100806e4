// Hosting and joining from the game, and keeping up with the server each frame.
#pragma once

#include "app/state.h"

extern const binding together_bindings[];

// For --join: waits for the server, and opens its scene. A model must be the one that the options name.
sb_result together_join_at_start(game *game, sb_error *error);
// Call it every frame, before the player moves.
void together_update(game *game, float seconds);
// Draws how the joining goes, or that the link is down. It stacks downwards from `*y`, and moves it on.
void together_draw_progress(const game *game, float *y);
