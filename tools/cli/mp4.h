// Writing H.264 in an MP4, by feeding frames to FFmpeg's program. A call that fails says why on the console.
#pragma once

#include "common/process.h"
#include "common/system.h"

typedef struct mp4 {
    const char *path;
    char draft[SYSTEM_PATH_SIZE]; // what FFmpeg writes, or "" when there is no such file
    size_t frame_size;
    process encoder;
} mp4;

// Free it whatever the result. Until then an interrupt is deferred, so that the draft can be deleted.
bool mp4_start(mp4 *video, const char *path, int width, int height, double fps);
// `pixels` is RGB, top row first.
bool mp4_add(mp4 *video, const uint8_t *pixels);
// The file is replaced whole or not at all.
bool mp4_save(mp4 *video);
void mp4_free(mp4 *video);
