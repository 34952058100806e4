// What runs in the background: exports, photos, time-lapses and the gallery's thumbnails.
#pragma once

#include "app/state.h"

extern const binding jobs_bindings[];

// Call it every frame. It reports the jobs that have ended, and has thumbnails made that the open gallery lacks.
void jobs_update(game *game);
// "export", "photo" or "time-lapse" while one is being made, and otherwise NULL.
const char *jobs_running(const game *game);
// Runs an export to its end, for when the world is about to change.
void jobs_finish_export(game *game);
// Stops an export, which leaves its folder as it was. False if there was one.
bool jobs_abandon_export(game *game);
// Stops every run of spraybake-cli. False if a photo or a time-lapse was lost.
bool jobs_abandon_cli(game *game);
// Brings the open painting's thumbnail up to date.
void jobs_save_thumbnail(game *game);
