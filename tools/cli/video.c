#include "cli/video.h"

#include "cli/console.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LEAST_FPS 0.1
#define MOST_FPS 240.0

video_format video_format_of(const char *path) {
    const char *dot = strrchr(path, '.');
    return !dot                        ? VIDEO_NONE
           : !strcasecmp(dot, ".mp4")  ? VIDEO_MP4
           : !strcasecmp(dot, ".webp") ? VIDEO_WEBP
                                       : VIDEO_NONE;
}

bool video_start(video *video, const char *path, int width, int height, double fps) {
    *video = (struct video){.format = video_format_of(path), .fps = fps};
    if (video->format == VIDEO_NONE)
        console_say("%s: a video's name must end in .mp4 or .webp", path);
    else if (fps < LEAST_FPS || fps > MOST_FPS)
        console_say("--fps: a video has from %g to %g frames a second", LEAST_FPS, MOST_FPS);
    else if (!(video->pixels = calloc((size_t)width * (size_t)height, 3)))
        console_say("%s: out of memory for pictures of %dx%d", path, width, height);
    else if (video->format == VIDEO_MP4)
        return mp4_start(&video->mp4, path, width, height, fps);
    else
        return animated_webp_start(&video->webp, path, width, height, video->pixels);
    return false;
}

static int milliseconds_at(const video *video, int frame) {
    return (int)lround(1000.0 * frame / video->fps);
}

bool video_add(video *video, int frames) {
    int first = video->frames;
    video->frames += frames;
    // A picture that stays is coded whole, since it is looked at for longest.
    if (video->format == VIDEO_WEBP)
        return animated_webp_add(&video->webp, milliseconds_at(video, video->frames) - milliseconds_at(video, first),
                                 frames > 1);
    for (int i = 0; i < frames; i++)
        if (!mp4_add(&video->mp4, video->pixels))
            return false;
    return true;
}

bool video_save(video *video) {
    return video->format == VIDEO_MP4 ? mp4_save(&video->mp4) : animated_webp_save(&video->webp);
}

void video_free(video *video) {
    mp4_free(&video->mp4);
    animated_webp_free(&video->webp);
    free(video->pixels);
}
