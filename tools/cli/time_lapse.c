// `time-lapse`: a painting being made, as a video. Each frame adds as many rays in view as the last, so pauses vanish.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/paint_log.h"
#include "cli/video.h"

#include <math.h>
#include <stdlib.h>

#define WEBP_FPS 20.0 // its frames take far more bytes than an MP4's
#define RAYS_A_SECOND 1500.0
#define LEAST_SECONDS 2.0
#define MOST_SECONDS 12.0

typedef struct time_lapse {
    session session;
    paint_log log;
    sb_renderer *renderer;
    sb_view view;
    video video;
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
    paint_log_keep_seen(&lapse->log, &lapse->view);
    return true;
}

static bool add_frame(time_lapse *lapse, double time, int frames) {
    session *session = &lapse->session;
    return session_bake(session, time, lapse->video.frames == 0) &&
           session_check(session,
                         sb_render_pixels(lapse->renderer, &lapse->view, lapse->video.pixels, &session->error)) &&
           video_add(&lapse->video, frames);
}

static bool add_frames(time_lapse *lapse) {
    const paint_log *log = &lapse->log;
    double seconds = lapse->session.options->seconds;
    if (isnan(seconds))
        seconds = fmin(fmax((double)log->count / RAYS_A_SECOND, LEAST_SECONDS), MOST_SECONDS);
    if (log->rays[0].time == log->rays[log->count - 1].time && log->count > 1)
        console_say("warning: no time passes in %s, so its paint comes all at once", lapse->session.options->recording);
    int count = (int)ceil(seconds * lapse->video.fps - 1e-6);
    for (int i = 0; i < count; i++) {
        console_progress("Drawing", (double)i / count);
        double time = i ? log->rays[log->count * (size_t)i / (size_t)count].time : nextafter(log->rays[0].time, -1);
        if (!add_frame(lapse, time, 1))
            return false;
    }
    bool added = add_frame(lapse, INFINITY, (int)lround(PIECE_REST_SECONDS * lapse->video.fps));
    video_keep_poster(&lapse->video);
    console_progress("Drawing", 1);
    return added;
}

bool time_lapse_run(const options *options) {
    time_lapse lapse = {0};
    session *session = &lapse.session;
    bool done =
        session_open(session, options) &&
        video_start(&lapse.video, session, video_format_of(options->out) == VIDEO_WEBP ? WEBP_FPS : VIDEO_FPS) &&
        paint_log_read(&lapse.log, session) &&
        session_check(session, sb_renderer_create(session->world, &lapse.renderer, &session->error)) &&
        choose_view(&lapse) && add_frames(&lapse) && video_save(&lapse.video);
    video_free(&lapse.video);
    free(lapse.log.rays);
    sb_renderer_destroy(lapse.renderer);
    session_close(session);
    return done;
}
