// The open painting: the recording that every event is appended to, its clock, and its cache of canvases.
//
// Each scene has a folder of recordings in the user's data folder, where a link named `current` marks the one to
// continue.
#pragma once

#include "base/folders.h"
#include "base/notices.h"
#include "session/level.h"
#include "session/stencil_images.h"
#include "session/stroke_log.h"

#include <spraybake/spraybake.h>

// The files and the folder in a painting's extras.
#define PAINTING_STATE "state.json"
#define PAINTING_SKETCH "sketch"
#define PAINTING_THUMBNAIL "thumbnail.png"
#define PAINTING_PHOTOS "photos"

// Tells whether the canvases have been wiped by a loss of video memory.
typedef struct painting_gpu {
    bool (*is_lost)(void *user);
    void *user;
} painting_gpu;

// The clip that the recording last posed the scene with.
typedef struct painting_clip {
    bool posed; // false if there is none, or if the scene was posed otherwise since
    uint32_t clip;
    float at;
} painting_clip;

typedef struct painting {
    sb_world *world;
    notices *notices;
    painting_gpu gpu;
    path file;
    sb_recorder *recorder; // NULL if no file could be written
    stencil_image *images;
    stroke_log strokes;
    painting_clip last_clip;
    double time;   // the clock that events are stamped with
    double latest; // the time of the last event in the recording
    float since_flush;
    bool watching; // events come from a replay, and are not written
    bool unsaved;  // the last write failed
    bool cached;   // the cache holds every event
} painting;

// A file in the folder beside a recording, NAME-extras, which has all that belongs to the painting and is not paint.
// With a `name` of "" it is the folder itself.
path painting_extra(const char *recording, const char *name);
path painting_folder(const char *scene);
// The recording to continue for the scene, or an unused name if it has none.
path painting_current(const char *scene);
// An unused name in the scene's folder.
path painting_new_file(const char *scene);

// Reads a recording. A file that is missing or empty gives a NULL replay.
sb_result painting_read(const char *file, sb_replay **replay, sb_error *error);
// Resets the world, applies `replay`, which may be NULL, and records to `file` from then on. If that file is in use or
// cannot be written, a copy in the scene's folder takes its place. Trouble becomes notices. `painting` must not move.
void painting_start(painting *painting, const level *level, const char *file, sb_replay *replay, painting_gpu gpu,
                    notices *notices);
// Writes the last events and the cache. False if events were lost. A zeroed painting is allowed.
bool painting_close(painting *painting);

// Moves the clock on. It stands still through long pauses, so that a replay has no dead time.
void painting_advance(painting *painting, double seconds);
// Call it every frame: it writes waiting events a few times a second, and keeps trying after a failure.
void painting_autosave(painting *painting, float seconds);
// Writes waiting events now. False if the file lacks some.
bool painting_flush(painting *painting);
// Bakes the events that wait, unless they are so many that the game would stall. True if none is left.
bool painting_catch_up(painting *painting);
// Adds the poses that no paint has come near yet to the recording, so that it ends as the scene stands.
void painting_record_poses(painting *painting);
// Applies an event at the clock's time.
bool painting_apply(painting *painting, sb_event event);

// Stops recording, so that a replay can use the world; and brings the world back to the end of that replay.
void painting_suspend(painting *painting);
void painting_resume(painting *painting, sb_replay *replay);
