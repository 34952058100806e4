// Writes a photo as a PNG on a thread of its own, since a large one takes seconds to compress.
#pragma once

#include "base/folders.h"

#include <SDL_thread.h>
#include <spraybake/render.h>

// A zeroed one is idle. It must not move while it has a thread.
typedef struct photo_file {
    SDL_Thread *thread;
    SDL_atomic_t written;
    path out;
    uint8_t *pixels;
    int width, height, channels;
    sb_error error;
} photo_file;

// GL. Draws the view now, and starts to write it. It makes the folder of `out`.
sb_result photo_file_start(photo_file *photo, sb_renderer *renderer, const sb_view *view, const char *out,
                           sb_error *error);
// Whether photo_file_finish would not have to wait.
bool photo_file_is_written(photo_file *photo);
// Waits for the file. The photo is idle from then on.
sb_result photo_file_finish(photo_file *photo, sb_error *error);
