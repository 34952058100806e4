// Writing an animated WebP. A call that fails says why on the console.
//
// libwebp's own animation encoder leaves out pixels that change by little from one frame to the next, so paint that
// builds up slowly would never show. Here each frame holds a rectangle around every pixel that changed at all.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct animated_webp {
    const char *path;
    int width, height, frames;
    const uint8_t *pixels;
    uint8_t *previous;
    struct WebPMux *mux;
} animated_webp;

// Free it whatever the result. `pixels` is RGB, top row first, which the caller fills before each animated_webp_add.
bool animated_webp_start(animated_webp *film, const char *path, int width, int height, const uint8_t *pixels);
// Shows `pixels` for this long. A key frame holds the whole picture.
bool animated_webp_add(animated_webp *film, int milliseconds, bool key_frame);
// The file is replaced whole or not at all.
bool animated_webp_save(animated_webp *film);
void animated_webp_free(animated_webp *film);
