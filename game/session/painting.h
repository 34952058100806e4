// The open painting: the recording that every event is appended to, and its cache of canvases.
//
// Each scene has a folder of recordings in the user's data folder, where a link named `current` marks the one to
// continue.
#pragma once

#include "common/model_changes.h"
#include "session/level.h"

// The files and the folders in a painting's extras.
#define PAINTING_NAME "name.json"
#define PAINTING_STATE "state.json"
#define PAINTING_SKETCH "sketch"
#define PAINTING_THUMBNAIL "thumbnail.png"
#define PAINTING_PHOTOS "photos"
#define PAINTING_POSTERS "posters"

// Tells whether the canvases have been lost with the video memory.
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

// A picture that an event gave to the world, which the game needs for drawing a stencil.
typedef struct painting_image {
    struct painting_image *next;
    uint32_t number;
    size_t size;
    uint8_t png[];
} painting_image;

// A recording as it was read.
typedef struct painting_source {
    path file;
    sb_replay *replay; // NULL if the file is missing or empty
    int64_t size;
    double modified;
    bool as_copy;                 // the file is not to be appended to
    const sb_world_def *settings; // a server's, for a painting that will get all its events from there; or NULL
} painting_source;

typedef struct painting {
    level *level;
    sb_world *world;
    notices *notices;
    painting_gpu gpu;
    path file;
    path rescue_file; // the temporary file of a rescue, or ""
    sb_recorder *recorder;
    uint64_t fingerprint; // on the recording's first line
    sb_error save_error;  // why it is unsaved, or why it needs a new file
    painting_image *images;
    painting_clip last_clip;
    bool has_rests;        // its paint follows the parts of the model
    model_changes changes; // of the model since the last paint, as they were when the painting was opened
    uint64_t rests;        // how many of its events are those
    double latest;         // the time of the last event in the recording
    float since_flush;
    bool replaying;     // events come from a replay, and are not written
    bool unsaved;       // the file lacks some of the painting
    bool needs_file;    // it needs a new file: `file` if that is free, or else a copy
    bool copy_beside;   // that copy goes beside `file` if it can, and not in the gallery
    bool locked;        // another game has the original, which stays the one to continue
    bool has_paint;     // it has paint that would be lost with the recorder
    bool may_discard;   // the player has agreed to lose that
    bool dropped_event; // an event could not be recorded at all
    bool lent;          // a server has the recorder, and the painting must not touch it
    bool unlike_file;   // the world lacks events that the file has, or the other way round
    bool cached;        // the cache holds every event
} painting;

// A file in the folder beside a recording, NAME-extras, which has all that belongs to the painting and is not paint.
// With a `name` of "" it is the folder itself.
path painting_extra(const char *recording, const char *name);
// Gives a copy of a recording the name, the view, the sketch and the thumbnail of the original.
sb_result painting_copy_extras(const char *from, const char *to, sb_error *error);
// The recording's name in `folder`, with a number added if that is taken.
path painting_unused_name(const char *folder, const char *recording);
// The recording to continue for the scene, or an unused name if it has none.
path painting_current(const char *scene);
// An unused name in the scene's folder.
path painting_new_file(const char *scene);

// Close the source's replay afterwards.
sb_result painting_read(const char *file, painting_source *source, sb_error *error);
// Resets the world, applies the source, and appends to its file from then on. If that file is in use, cannot be written
// or cannot be applied to its end, a copy takes its place. Errors become notices. `painting` and `level` must not move.
void painting_start(painting *painting, level *level, painting_source *source, painting_gpu gpu);
// Writes the last events and the cache. False if paint was lost, or is only in a temporary file. A zeroed painting is
// allowed.
bool painting_close(painting *painting);

// The number of the picture in the painting, which is given it if need be. 0, with a notice, if that fails.
uint32_t painting_add_image(painting *painting, const uint8_t *png, size_t size);
// NULL if it has no picture with that number.
const painting_image *painting_find_image(const painting *painting, uint32_t number);
// For a world that has been reset: its file stays as it is, and the events that follow go to a new one.
void painting_start_another_file(painting *painting);

// Moves the gate's clock on. It stands still through long pauses, so that a replay has no dead time.
void painting_advance(painting *painting, double seconds);
// Call it every frame: it writes waiting events a few times a second, and keeps trying after a failure.
void painting_autosave(painting *painting, float seconds);
// Writes waiting events now, which may move the painting to a copy. False if its file then lacks some.
bool painting_flush(painting *painting);
// Flushes. False if closing the painting would lose paint that the player has not agreed to discard.
bool painting_may_close(painting *painting);
// Writes the whole painting into this folder, and goes on there. False, with a notice, if that fails.
bool painting_save_in(painting *painting, const char *folder);
// For when nobody can be asked: puts unsaved paint in the gallery, or else in a temporary file. False if neither works.
bool painting_rescue(painting *painting);
// Bakes the events that wait, unless they are so many that the game would stall. True if none is left.
bool painting_catch_up(painting *painting);

// Stops recording, so that a replay can use the world; and brings the world back to the end of that replay.
void painting_suspend(painting *painting);
void painting_resume(painting *painting, sb_replay *replay);
