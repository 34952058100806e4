// What runs in the background: exports, photos, videos and the gallery's thumbnails.
#pragma once

#include "app/state.h"

extern const binding jobs_bindings[];

// Call it every frame. It reports the jobs that have ended, and has thumbnails made that the open gallery lacks.
void jobs_update(game *game);
// "export", "photo" or "video" while one is being made, and otherwise NULL.
const char *jobs_running(const game *game);
// Draws the view at once, and writes it among the painting's photos.
void jobs_start_photo(game *game, const sb_view *view);
// Waits for a photo that is being written.
void jobs_finish_photo(game *game);
// These have spraybake-cli make a video of the view, among the painting's photos. `ending` is ".mp4" or ".webp".
void jobs_start_time_lapse(game *game, const sb_view *view, double seconds, const char *ending);
void jobs_start_replay(game *game, const sb_view *view, double from, double until, const char *ending);
// What is being done for the video, as a label for its progress.
path jobs_describe_video(const game *game);
// Runs an export to its end, for when the world is about to change.
void jobs_finish_export(game *game);
// Stops an export, which leaves its folder as it was. False if there was one.
bool jobs_abandon_export(game *game);
// Stops every run of spraybake-cli. False if a video was lost.
bool jobs_abandon_cli(game *game);
