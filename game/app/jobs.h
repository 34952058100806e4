// Photos, time-lapses and the gallery's thumbnails.
#pragma once

#include "app/game.h"

// These two start a job in the background, or say why they cannot.
void jobs_start_photo(game *game, bool paint_only);
void jobs_start_time_lapse(game *game);
// Call it every frame. It reports the jobs that have ended, and has thumbnails made that the open gallery lacks.
void jobs_update(game *game);
// Whether a photo or a time-lapse is being made.
bool jobs_are_running(const game *game);
// Stops every job. False if a photo or a time-lapse was lost.
bool jobs_abandon(game *game);

// Brings the open painting's thumbnail up to date.
void jobs_save_thumbnail(game *game);
// Opens the folder that was last written to, or else that of the painting's photos.
void jobs_reveal(game *game);
