// Changing scene or painting. Whatever fails to open leaves the game as it was.
#pragma once

#include "app/game.h"

#define OPENING_RECORDINGS ".jsonl.ndjson.json."

// With no `scene`, it is the one that the recording names, and if it names none, the open one or else the alley. A
// model that is missing is an error, and opens the browser to ask for it. With no `recording`, it is the scene's
// current painting.
sb_result opening_open(game *game, const char *scene, const char *recording, sb_error *error);
// Opens a model or a recording, or takes a PNG as a stencil. Errors become notices.
void opening_open_file(game *game, const char *file);
// Opens the recording whose model was asked for, on this one. Errors become notices.
void opening_open_model(game *game, const char *file);
// Gives the projector a picture, of which the painting keeps a copy. Errors become notices.
void opening_open_sketch(game *game, const char *file);
// False if paint was lost with the last one.
bool opening_new_painting(game *game);
// Saves and closes the open painting, if there is one. False if paint was lost.
bool opening_close_painting(game *game);
// Changes between walking and orbiting.
sb_result opening_set_view(game *game, bool orbit, sb_error *error);
// Puts the player back where they were with this camera.
void opening_place_player(game *game, const camera *camera);
// After a loss of video memory, makes a new context and opens the painting again. False if the game cannot go on.
bool opening_recover(game *game);
