// Changing scene or painting. Whatever fails to open leaves the game as it was.
#pragma once

#include "app/state.h"

#define OPENING_RECORDINGS ".jsonl.ndjson.json."

extern const binding opening_bindings[];

// With no `scene`, it is the one that the recording names, and if it names none, the open one or else the alley. A
// model that is missing is an error, and opens the browser to ask for it. With no `recording`, it is the scene's
// current painting.
sb_result opening_open(game *game, const char *scene, const char *recording, sb_error *error);
// Starts an empty painting of the scene for a server's events, with that server's settings.
sb_result opening_start_with(game *game, const char *scene, const sb_world_def *settings, sb_error *error);
// Shows a page that stands in for frames while a scene loads. `user` is the game.
void opening_show_loading(void *user, const char *scene);
// Once the menu is closed, opens the painting again if the setting for video memory has changed.
void opening_follow_settings(game *game);
// Saves and closes the open painting, if there is one. False if paint was lost.
bool opening_close_painting(game *game);
// After a loss of video memory, makes a new context and opens the painting again. False if the game cannot go on.
bool opening_recover(game *game);
