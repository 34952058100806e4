// `time-lapse`: a painting being made, as an animated WebP. Each frame adds as many rays as the last, so pauses vanish.
#include "cli/animated_webp.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/paint_log.h"

#include <math.h>
#include <stdlib.h>

#define FRAME_MS 50
#define LAST_FRAME_MS 2500 // the finished painting stays for this long before the loop
#define RAYS_A_SECOND 1500.0
#define LEAST_SECONDS 2.0
#define MOST_SECONDS 12.0

typedef struct time_lapse {
    session session;
    paint_log log;
    sb_renderer *renderer;
    sb_view view;
    animated_webp film;
} time_lapse;

static bool choose_view(time_lapse *lapse) {
    const options *options = lapse->session.options;
    piece piece;
    if (!isnan(options->eye.x)) {
        lapse->view = sb_make_view(options->width, options->height);
        lapse->view.eye = options->eye;
        lapse->view.target = options->target;
        lapse->view.fov = isnan(options->fov) ? lapse->view.fov : (float)options->fov;
    } else if (paint_log_find_piece(&lapse->log, &lapse->session, lapse->renderer, &piece)) {
        lapse->view = piece_view(&piece, options->width, options->height);
    } else {
        return false;
    }
    options_set_lens(options, &lapse->view);
    lapse->view.quality = options->quality;
    return true;
}

static bool add_frame(time_lapse *lapse, double time, int milliseconds) {
    session *session = &lapse->session;
    return session_bake(session, time, false) &&
           session_check(session,
                         sb_render_pixels(lapse->renderer, &lapse->view, lapse->film.pixels, &session->error)) &&
           animated_webp_add(&lapse->film, milliseconds, isinf(time));
}

static bool add_frames(time_lapse *lapse) {
    const paint_log *log = &lapse->log;
    double seconds = lapse->session.options->seconds;
    if (isnan(seconds))
        seconds = fmin(fmax((double)log->count / RAYS_A_SECOND, LEAST_SECONDS), MOST_SECONDS);
    if (log->times[0] == log->times[log->count - 1] && log->count > 1)
        console_say("warning: no time passes in %s, so its paint comes all at once", lapse->session.options->recording);
    int count = (int)ceil(seconds * 1000 / FRAME_MS);
    for (int i = 0; i < count; i++) {
        console_progress("Drawing", (double)i / count);
        double time = i ? log->times[log->count * (size_t)i / (size_t)count] : nextafter(log->times[0], -1);
        if (!add_frame(lapse, time, FRAME_MS))
            return false;
    }
    bool added = add_frame(lapse, INFINITY, LAST_FRAME_MS);
    console_progress("Drawing", 1);
    return added;
}

bool time_lapse_run(const options *options) {
    time_lapse lapse = {0};
    session *session = &lapse.session;
    bool done = session_open(session, options) &&
                session_check(session, sb_world_check_output(session->world, options->out, &session->error)) &&
                paint_log_read(&lapse.log, session) &&
                session_check(session, sb_renderer_create(session->world, &lapse.renderer, &session->error)) &&
                choose_view(&lapse) &&
                animated_webp_start(&lapse.film, options->out, lapse.view.width, lapse.view.height) &&
                add_frames(&lapse) && animated_webp_save(&lapse.film);
    animated_webp_free(&lapse.film);
    free(lapse.log.times);
    sb_renderer_destroy(lapse.renderer);
    session_close(session);
    return done;
}
