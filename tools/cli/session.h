// What the commands share: a scene in a world, and a recording to bake on it. A call that fails says why.
#pragma once

#include "cli/options.h"

#include <cJSON.h>
#include <spraybake/context.h>

typedef struct session {
    const options *options;
    sb_context *context;
    sb_world *world;
    sb_replay *replay;
    sb_error error;
    cJSON *warnings; // an array of the library's, which have been printed too
} session;

// Loads the scene. With a recording it also opens OpenGL and applies every event, so that a bad one is refused before
// anything is written. Call session_close whatever the result.
bool session_open(session *session, const options *options);
void session_close(session *session);

// Goes through the recording again and tells the listener each event, which leaves them all applied and none baked.
bool session_listen_again(session *session, sb_listener *listener, void *user);
// Bakes the painting as it stood at `time`.
bool session_bake(session *session, double time, bool show_progress);

// Refuses an output that is one of the files that were read. NULL is no output.
bool session_check_output(session *session, const char *path);
// Whether a call that was given `&session->error` went well.
bool session_check(const session *session, sb_result result);
