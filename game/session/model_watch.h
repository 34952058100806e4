// Notices that a model has been exported again, and waits until the program that writes it has finished.
#pragma once

#include "session/level.h"

// A zeroed one watches nothing.
typedef struct model_watch {
    path model;
    char beside[4096]; // the other files that were read with it, as paths from its folder; an empty one ends them
    uint32_t loaded;   // stamps of those files: as the level has them,
    uint32_t tried;    // as they were at the last try to load them,
    uint32_t seen;     // and at the last look
    float since_look, since_change;
} model_watch;

// Call it before the level is loaded, so that a change during the loading is noticed too. A place is not watched.
model_watch model_watch_make(const char *scene);
// Adds the buffers, material libraries and textures that lie in the model's folder, or up to two below it. Call it
// before any replay.
void model_watch_add_files(model_watch *watch, const sb_world *world);
// Whether the files differ from those that were loaded.
bool model_watch_is_stale(const model_watch *watch);
// Call it every frame. True while the files differ from the last try, and have stayed the same for a moment.
bool model_watch_update(model_watch *watch, float seconds);
