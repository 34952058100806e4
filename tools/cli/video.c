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

static size_t frame_size(const options *options) {
    return (size_t)options->width * (size_t)options->height * 3;
}

bool video_start(video *video, session *session, double fps) {
    const options *options = session->options;
    const char *path = options->out;
    *video = (struct video){.format = video_format_of(path), .session = session, .fps = fps};
    if (!session_check_output(session, path) || !session_check_output(session, options->poster))
        return false;
    video->pixels = calloc(1, frame_size(options));
    video->poster = options->poster ? calloc(1, frame_size(options)) : NULL;
    if (video->format == VIDEO_NONE)
        console_say("%s: a video's name must end in .mp4 or .webp", path);
    else if (options->poster && video_format_of(options->poster))
        console_say("%s: a poster is a PNG", options->poster);
    else if (fps < LEAST_FPS || fps > MOST_FPS)
        console_say("--fps: a video has from %g to %g frames a second", LEAST_FPS, MOST_FPS);
    else if (!video->pixels || (options->poster && !video->poster))
        console_say("%s: out of memory for pictures of %dx%d", path, options->width, options->height);
    else if (video->format == VIDEO_MP4)
        return mp4_start(&video->mp4, path, options->width, options->height, fps);
    else
        return animated_webp_start(&video->webp, path, options->width, options->height, video->pixels);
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

void video_keep_poster(video *video) {
    if (video->poster)
        memcpy(video->poster, video->pixels, frame_size(video->session->options));
}

bool video_save(video *video) {
    session *session = video->session;
    const options *options = session->options;
    if (!(video->format == VIDEO_MP4 ? mp4_save(&video->mp4) : animated_webp_save(&video->webp)))
        return false;
    console_defer_interrupts(true);
    return !video->poster || session_check(session, sb_write_png(options->poster, video->poster, options->width,
                                                                 options->height, 3, &session->error));
}

void video_free(video *video) {
    mp4_free(&video->mp4);
    animated_webp_free(&video->webp);
    free(video->pixels);
    free(video->poster);
}
