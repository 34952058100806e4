// The running game: it opens every part, and takes them through each frame.
#pragma once

#include "app/state.h"

// Close it even after a failure. `game` must not move.
sb_result game_open(game *game, const options *options, sb_error *error);
// `seconds` is the time since the last frame. False when the game is over.
bool game_frame(game *game, float seconds);
// Whether the picture has stopped changing. Frames then draw nothing, and can wait for an event.
bool game_is_asleep(const game *game);
// False if work was lost, or if OpenGL reported an error.
bool game_close(game *game);
