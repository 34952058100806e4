// `render`: a picture of a painting, or the numbered frames of a time-lapse.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/session.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

typedef struct studio {
    session session;
    sb_renderer *renderer;
    sb_view view;
    uint8_t *pixels;
} studio;

static sb_view view_of(const options *options, const sb_world *world) {
    sb_view view = sb_make_view(options->width, options->height);
    view.mode = options->mode;
    view.quality = options->quality;
    view.unlit = options->unlit;
    if (!isnan(options->fov))
        view.fov = (float)options->fov;
    sb_view_frame(&view, world);
    if (!isnan(options->eye.x))
        view.eye = options->eye;
    if (!isnan(options->target.x))
        view.target = options->target;
    return view;
}

static bool set_up(studio *studio, const options *options) {
    session *session = &studio->session;
    if (!session_open(session, options))
        return false;
    studio->view = view_of(options, session->world);
    studio->pixels = malloc((size_t)options->width * (size_t)options->height * 3);
    if (!studio->pixels) {
        console_say("out of memory for a picture of %dx%d", options->width, options->height);
        return false;
    }
    return session_check(session, sb_renderer_create(session->world, &studio->renderer, &session->error));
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

static bool render_still(studio *studio, const options *options) {
    const double drying_seconds = 1e6;
    bool finished = isnan(options->time);
    double end = sb_replay_get_info(studio->session.replay)->duration;
    studio->view.time = finished ? end + drying_seconds : options->time;
    return session_bake(&studio->session, studio->view.time, true) && shoot(studio, options->out);
}

// "a/b.png" gives "a/b-0001.png", with more digits where the count needs them, so that names sort.
static bool shoot_frame(studio *studio, const char *out, int number, int count) {
    int stem = (int)strlen(out), digits = snprintf(NULL, 0, "%04d", count);
    if (stem >= 4 && strcasecmp(out + stem - 4, ".png") == 0)
        stem -= 4;
    char *path;
    if (asprintf(&path, "%.*s-%0*d.png", stem, out, digits, number) < 0) {
        console_say("out of memory");
        return false;
    }
    bool done = shoot(studio, path);
    free(path);
    return done;
}

static bool render_sequence(studio *studio, const options *options) {
    double from = isnan(options->from) ? 0 : options->from;
    double end = sb_replay_get_info(studio->session.replay)->duration;
    double until = isnan(options->until) ? fmax(from, end) : options->until;
    double count = isnan(options->fps) ? options->frames : ceil((until - from) * options->fps - 1e-6) + 1;
    if (count > OPTIONS_MAX_FRAMES) {
        console_say("--fps: that makes %.0f frames; the limit is %d", count, OPTIONS_MAX_FRAMES);
        return false;
    }
    if (count > 1 && until == from)
        console_say("warning: no time passes in %s from %g s on, so all frames are alike", options->recording, from);
    double step = isnan(options->fps) ? (until - from) / fmax(count - 1, 1) : 1 / options->fps;
    for (int i = 0; i < count; i++) {
        if (console_interrupted()) {
            console_say("interrupted after frame %d", i);
            return false;
        }
        console_progress("Rendering", i / count);
        studio->view.time = i + 1 < count ? from + i * step : until;
        if (!session_bake(&studio->session, studio->view.time, false) ||
            !shoot_frame(studio, options->out, i + 1, (int)count))
            return false;
    }
    console_progress("Rendering", 1);
    return true;
}

bool render_run(const options *options) {
    studio studio = {0};
    bool still = isnan(options->frames) && isnan(options->fps);
    bool done = set_up(&studio, options) && (still ? render_still : render_sequence)(&studio, options);
    free(studio.pixels);
    if (studio.renderer)
        sb_renderer_destroy(studio.renderer);
    session_close(&studio.session);
    return done;
}
