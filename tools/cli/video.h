// Writing a video, as an MP4 or an animated WebP by the file's ending. A call that fails says why on the console.
#pragma once

#include "cli/animated_webp.h"
#include "cli/mp4.h"
#include "cli/session.h"

#define VIDEO_FPS 30.0 // unless another rate is asked for

typedef enum video_format { VIDEO_NONE, VIDEO_MP4, VIDEO_WEBP } video_format;

// A zeroed one can be freed.
typedef struct video {
    video_format format;
    session *session;
    double fps;
    int frames;      // so far
    uint8_t *pixels; // RGB, top row first; fill it before each video_add
    uint8_t *poster; // likewise, or NULL
    mp4 mp4;
    animated_webp webp;
} video;

video_format video_format_of(const char *path);
// The session's options give its name and size. Free it whatever the result.
bool video_start(video *video, session *session, double fps);
// Shows `pixels` for this many frames.
bool video_add(video *video, int frames);
// Keeps `pixels` for the poster, if the options ask for one.
void video_keep_poster(video *video);
// Each file is replaced whole or not at all.
bool video_save(video *video);
void video_free(video *video);
