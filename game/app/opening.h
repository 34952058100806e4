// Changing scene or painting. Whatever fails to open leaves the game as it was.
#pragma once

#include "app/game.h"

// With no `scene`, it is the one that the recording names, or else the open one, or else the alley. With no
// `recording`, it is the scene's current painting.
sb_result opening_open(game *game, const char *scene, const char *recording, sb_error *error);
// Opens a model or a recording, or takes a PNG as a stencil. Errors become notices.
void opening_open_file(game *game, const char *file);
// Gives the projector a picture, of which the painting keeps a copy. Errors become notices.
void opening_open_sketch(game *game, const char *file);
// False, with a notice, if the open painting has to stay open.
bool opening_new_painting(game *game);
// Saves and closes the open painting, if there is one.
void opening_close_painting(game *game);
// Changes between walking and orbiting.
sb_result opening_set_view(game *game, bool orbit, sb_error *error);
// Puts the player back where they were with this camera.
void opening_place_player(game *game, const camera *camera);
// After a loss of video memory, makes a new context and opens the painting again. False if the game cannot go on.
bool opening_recover(game *game);
