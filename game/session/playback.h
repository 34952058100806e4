// Watching the open painting being made, with pause, speed and scrubbing. Its file is never written meanwhile.
#pragma once

#include "session/painting.h"

typedef struct playback {
    sb_replay *replay; // NULL when not watching
    double time, duration;
    float speed;
    bool paused;
} playback;

// False, with a notice, if there is nothing to watch.
bool playback_start(playback *playback, painting *painting);
// Brings the whole painting back. It does nothing when not watching.
void playback_stop(playback *playback, painting *painting);
void playback_update(playback *playback, painting *painting, float seconds);

// At the end it starts again.
void playback_toggle_pause(playback *playback);
// Moves by fiftieths of the whole, and by a second at least.
void playback_scrub(playback *playback, float steps);
// Doubles or halves the speed.
void playback_change_speed(playback *playback, bool faster);
