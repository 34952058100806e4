#include "cli/mp4.h"

#include "cli/console.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_SIDE = 8192 };

static bool start_encoder(mp4 *video, int width, int height, double fps) {
    char size[32], rate[32], out[SYSTEM_PATH_SIZE + 8];
    snprintf(size, sizeof size, "%dx%d", width, height);
    snprintf(rate, sizeof rate, "%.9g", fps);
    // Without the prefix, FFmpeg would take a name with a colon for a URL.
    snprintf(out, sizeof out, "file:%s", video->draft);
    // clang-format off
    const char *const arguments[] = {
        "ffmpeg", "-loglevel", "error",
        "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size", size, "-framerate", rate, "-i", "pipe:0",
        // What sites and phones expect: 4:2:0 in BT.709, the High profile, and the index at the start.
        "-vf", "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,format=yuv420p",
        "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-color_range", "tv",
        "-c:v", "libx264", "-profile:v", "high", "-preset", "fast", "-crf", "17", "-maxrate", "20M", "-bufsize", "20M",
        "-movflags", "+faststart", "-f", "mp4", "-y", out, NULL};
    // clang-format on
    if (process_start_fed(&video->encoder, arguments))
        return true;
    console_say("an MP4 needs FFmpeg, which cannot be run (%s). %s, or make a WebP", strerror(errno),
                system_ffmpeg_advice);
    return false;
}

bool mp4_start(mp4 *video, const char *path, int width, int height, double fps) {
    *video = (mp4){.path = path, .frame_size = (size_t)width * (size_t)height * 3};
    if (width % 2 || height % 2 || width > LONGEST_SIDE || height > LONGEST_SIDE) {
        console_say("--size: an MP4's sides must be even, and %d at most; %dx%d will not do", LONGEST_SIDE, width,
                    height);
        return false;
    }
    console_defer_interrupts(true);
    if (system_make_draft(path, video->draft))
        return start_encoder(video, width, height, fps);
    console_say("%s: %s", path, strerror(errno));
    video->draft[0] = '\0';
    return false;
}

// Waits for FFmpeg's end. `cause` gets the first line that it wrote.
static bool finish_encoder(mp4 *video, char *cause, size_t size) {
    process_end_input(&video->encoder);
    size_t length = 0;
    process_state state;
    for (char byte; (state = process_read(&video->encoder, &byte)) != PROCESS_ENDED;)
        if (state == PROCESS_BYTE && length + 1 < size)
            cause[length++] = byte;
    cause[length] = '\0';
    cause[strcspn(cause, "\r\n")] = '\0';
    const char *crash;
    // FFmpeg 5 exits with 0 when it cannot write the file's end, but it does report that.
    bool done = process_finish(&video->encoder, &crash) && length == 0;
    if (length == 0)
        snprintf(cause, size, "%s", crash ? crash : "it gave no reason");
    return done;
}

static bool finish(mp4 *video, bool all_fed) {
    char cause[400];
    bool done = finish_encoder(video, cause, sizeof cause) && all_fed;
    if (console_check_interrupt() && !done)
        console_say("%s: FFmpeg failed: %s", video->path, cause);
    return done && !console_interrupted();
}

bool mp4_add(mp4 *video, const uint8_t *pixels) {
    return console_check_interrupt() &&
           (process_write(&video->encoder, pixels, video->frame_size) || finish(video, false));
}

bool mp4_save(mp4 *video) {
    if (!finish(video, true))
        return false;
    if (!system_settle_draft(video->draft, video->path)) {
        console_say("%s: %s", video->path, strerror(errno));
        return false;
    }
    video->draft[0] = '\0';
    return true;
}

void mp4_free(mp4 *video) {
    char cause[2];
    if (video->encoder.handle)
        finish_encoder(video, cause, sizeof cause);
    if (video->draft[0])
        system_remove(video->draft);
    console_defer_interrupts(false);
}
