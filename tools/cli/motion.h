// Smooth movement for a video. A recording has poses only as often as the game made them, which is neither the video's
// rate nor an even one, so each frame shows objects between two of their recorded poses.
#pragma once

#include "cli/session.h"

// A zeroed one can be freed.
typedef struct motion {
    struct motion_key *keys; // every move, by object and then in order
    size_t count;
} motion;

// Reads the session's moves. It leaves every event applied and none baked.
bool motion_read(motion *motion, session *session);
// Once the session is at `time`, moves each object that is on its way to where it is just then.
bool motion_place(const motion *motion, session *session, double time);
// Puts them back before the session goes on, as later paint must meet the recorded poses.
bool motion_put_back(const motion *motion, session *session, double time);
void motion_free(motion *motion);
