// `render`: a picture of a painting, or a video or numbered frames of its making or of an animation clip.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/motion.h"
#include "cli/video.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct studio {
    session session;
    sb_renderer *renderer;
    sb_view view;
    uint8_t *pixels;
    uint32_t clip; // if the options name one
} studio;

static sb_view view_of(const options *options, const sb_world *world) {
    sb_view view = sb_make_view(options->width, options->height);
    view.mode = options->mode;
    view.quality = options->quality;
    view.unlit = options->unlit;
    options_set_lens(options, &view);
    if (!isnan(options->fov))
        view.fov = (float)options->fov;
    sb_view_frame(&view, world);
    if (!isnan(options->eye.x))
        view.eye = options->eye;
    if (!isnan(options->target.x))
        view.target = options->target;
    return view;
}

// A name comes before a number, since a clip may be named "1".
static bool find_clip(studio *studio, const options *options) {
    const sb_world *world = studio->session.world;
    uint32_t count = sb_clip_count(world);
    for (studio->clip = 0; studio->clip < count; studio->clip++)
        if (strcmp(sb_clip_at(world, studio->clip).name, options->clip) == 0)
            return true;
    for (studio->clip = 0; studio->clip < count; studio->clip++)
        if (strcasecmp(sb_clip_at(world, studio->clip).name, options->clip) == 0)
            return true;
    char *end;
    long long number = strtoll(options->clip, &end, 10);
    studio->clip = (uint32_t)number;
    if (*end == '\0' && number >= 0 && number < count)
        return true;
    console_say("--clip: %s has no clip '%s'; %s", options->scene, options->clip,
                count ? "inspect lists those that it has" : "it has none");
    return false;
}

// The clip loops, but its very end is its last pose and not its first.
static bool pose(studio *studio, double seconds) {
    session *session = &studio->session;
    sb_event event = sb_make_event(SB_OP_ANIMATE);
    float duration = sb_clip_at(session->world, studio->clip).duration;
    event.time = sb_world_get_info(session->world)->time;
    event.clip = studio->clip;
    event.at = (float)seconds <= duration || duration == 0 ? (float)seconds : (float)fmod(seconds, duration);
    return session_check(session, sb_apply(session->world, &event, &session->error));
}

static bool set_up(studio *studio, const options *options) {
    session *session = &studio->session;
    if (!session_open(session, options) || (options->clip && !find_clip(studio, options)))
        return false;
    studio->view = view_of(options, session->world);
    studio->pixels = malloc((size_t)options->width * (size_t)options->height * 3);
    if (!studio->pixels) {
        console_say("out of memory for a picture of %dx%d", options->width, options->height);
        return false;
    }
    return session_check(session, sb_renderer_create(session->world, &studio->renderer, &session->error));
}

static bool check_output(studio *studio, const char *path) {
    return session_check_output(&studio->session, path);
}

// Draws what has been baked.
static bool shoot(studio *studio, const char *path) {
    session *session = &studio->session;
    const sb_view *view = &studio->view;
    if (!session_check(session, sb_render_pixels(studio->renderer, view, studio->pixels, &session->error)))
        return false;
    console_defer_interrupts(true);
    sb_result result = sb_write_png(path, studio->pixels, view->width, view->height, 3, &session->error);
    console_defer_interrupts(false);
    return session_check(session, result);
}

// Bakes the painting as it stood at --time, or else finished and dry.
static bool bake_moment(studio *studio, const options *options) {
    const double drying_seconds = 1e6;
    bool finished = isnan(options->time);
    double end = sb_replay_get_info(studio->session.replay)->duration;
    studio->view.time = finished ? end + drying_seconds : options->time;
    return session_bake(&studio->session, studio->view.time, true);
}

static bool render_still(studio *studio, const options *options) {
    return check_output(studio, options->out) && bake_moment(studio, options) &&
           (!options->clip || pose(studio, isnan(options->at) ? 0 : options->at)) && shoot(studio, options->out);
}

// "a/b.png" gives "a/b-0001.png", with more digits where the count needs them, so that names sort.
static bool with_frame_path(studio *studio, const char *out, int number, int count,
                            bool (*use)(struct studio *studio, const char *path)) {
    int stem = (int)strlen(out), digits = snprintf(NULL, 0, "%04d", count);
    if (stem >= 4 && strcasecmp(out + stem - 4, ".png") == 0)
        stem -= 4;
    char *path;
    if (asprintf(&path, "%.*s-%0*d.png", stem, out, digits, number) < 0) {
        console_say("out of memory");
        return false;
    }
    bool done = use(studio, path);
    free(path);
    return done;
}

// With a clip the painting stands still, and the time is the clip's.
static bool go_to(studio *studio, const options *options, double time) {
    if (options->clip)
        return pose(studio, time);
    studio->view.time = time;
    return session_bake(&studio->session, time, false);
}

// The times of a sequence, on the recording's clock or the clip's.
typedef struct span {
    double from, until;
} span;

static span span_of(const studio *studio, const options *options) {
    double from = isnan(options->from) ? 0 : options->from;
    double end = options->clip ? sb_clip_at(studio->session.world, studio->clip).duration
                               : sb_replay_get_info(studio->session.replay)->duration;
    return (span){from, isnan(options->until) ? fmax(from, end) : options->until};
}

static bool check_count(double count) {
    if (count > OPTIONS_MAX_FRAMES)
        console_say("--fps: that makes %.0f frames; the limit is %d", count, OPTIONS_MAX_FRAMES);
    return count <= OPTIONS_MAX_FRAMES;
}

static bool render_sequence(studio *studio, const options *options) {
    span span = span_of(studio, options);
    double from = span.from, until = span.until;
    double count = isnan(options->fps) ? options->frames : ceil((until - from) * options->fps - 1e-6) + 1;
    if (!check_count(count))
        return false;
    for (int i = 0; i < count; i++)
        if (!with_frame_path(studio, options->out, i + 1, (int)count, check_output))
            return false;
    if (count > 1 && until == from)
        console_say("warning: no time passes in %s from %g s on, so all frames are alike",
                    options->clip ? options->clip : options->recording, from);
    if (options->clip && !bake_moment(studio, options))
        return false;
    double step = isnan(options->fps) ? (until - from) / fmax(count - 1, 1) : 1 / options->fps;
    for (int i = 0; i < count; i++) {
        if (console_interrupted()) {
            console_say("interrupted after frame %d", i);
            return false;
        }
        console_progress("Rendering", i / count);
        if (!go_to(studio, options, i + 1 < count ? from + i * step : until) ||
            !with_frame_path(studio, options->out, i + 1, (int)count, shoot))
            return false;
    }
    console_progress("Rendering", 1);
    return true;
}

static bool add_video_frames(studio *studio, video *video, motion *motion, double from, int count) {
    session *session = &studio->session;
    const options *options = session->options;
    if (options->clip ? !bake_moment(studio, options)
                      : !motion_read(motion, session) || !session_bake(session, from, true))
        return false;
    for (int i = 0; i < count; i++) {
        double time = from + i / video->fps;
        console_progress("Drawing", (double)i / count);
        if (!go_to(studio, options, time) || !motion_place(motion, session, time) ||
            !session_check(session,
                           sb_render_pixels(studio->renderer, &studio->view, video->pixels, &session->error)) ||
            !motion_put_back(motion, session, time) || !video_add(video, 1))
            return false;
        if (i == count / 2)
            video_keep_poster(video);
    }
    console_progress("Drawing", 1);
    return true;
}

// It lasts from --from to --until, so it stops a frame short of that. A clip then loops without a hitch.
static bool render_video(studio *studio, const options *options) {
    span span = span_of(studio, options);
    double fps = isnan(options->fps) ? VIDEO_FPS : options->fps, count = fmax(1, round((span.until - span.from) * fps));
    if (span.until == span.from)
        console_say("warning: no time passes in %s from %g s on, so the video is one frame long",
                    options->clip ? options->clip : options->recording, span.from);
    video video = {0};
    motion motion = {0};
    bool done = check_count(count) && video_start(&video, &studio->session, fps) &&
                add_video_frames(studio, &video, &motion, span.from, (int)count) && video_save(&video);
    motion_free(&motion);
    video_free(&video);
    return done;
}

bool render_run(const options *options) {
    studio studio = {0};
    bool still = isnan(options->frames) && isnan(options->fps);
    bool done = set_up(&studio, options) && (video_format_of(options->out) ? render_video
                                             : still                       ? render_still
                                                                           : render_sequence)(&studio, options);
    free(studio.pixels);
    if (studio.renderer)
        sb_renderer_destroy(studio.renderer);
    session_close(&studio.session);
    return done;
}
