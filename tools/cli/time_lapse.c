// `time-lapse`: a painting being made, as an animated WebP. Each frame adds as many rays as the last, so pauses vanish.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/paint_log.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <webp/encode.h>
#include <webp/mux.h>

#define FRAME_MS 50
#define LAST_FRAME_MS 2500 // the finished painting stays for this long before the loop
#define RAYS_A_SECOND 1500.0
#define LEAST_SECONDS 2.0
#define MOST_SECONDS 12.0
#define WEBP_QUALITY 88

typedef struct time_lapse {
    session session;
    paint_log log;
    sb_renderer *renderer;
    sb_view view;
    uint8_t *pixels;
    WebPAnimEncoder *encoder;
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
    lapse->view.quality = options->quality;
    return true;
}

static bool start_encoder(time_lapse *lapse) {
    int width = lapse->view.width, height = lapse->view.height;
    if (width > WEBP_MAX_DIMENSION || height > WEBP_MAX_DIMENSION) {
        console_say("--size: WebP's limit is %d pixels a side", WEBP_MAX_DIMENSION);
        return false;
    }
    WebPAnimEncoderOptions settings;
    WebPAnimEncoderOptionsInit(&settings);
    // With no key frames after the first, each frame holds only the rectangle that changed.
    settings.kmin = settings.kmax = 0;
    lapse->encoder = WebPAnimEncoderNew(width, height, &settings);
    lapse->pixels = malloc((size_t)width * (size_t)height * 3);
    if (!lapse->encoder || !lapse->pixels)
        console_say("out of memory for pictures of %dx%d", width, height);
    return lapse->encoder && lapse->pixels;
}

static bool add_frame(time_lapse *lapse, double time, int milliseconds) {
    session *session = &lapse->session;
    if (!session_bake(session, time, false) ||
        !session_check(session, sb_render_pixels(lapse->renderer, &lapse->view, lapse->pixels, &session->error)))
        return false;
    WebPConfig config;
    WebPPicture picture;
    bool added = WebPPictureInit(&picture) && WebPConfigPreset(&config, WEBP_PRESET_PHOTO, WEBP_QUALITY);
    config.method = 2;
    picture.use_argb = true;
    picture.width = lapse->view.width;
    picture.height = lapse->view.height;
    added = added && WebPPictureImportRGB(&picture, lapse->pixels, 3 * picture.width) &&
            WebPAnimEncoderAdd(lapse->encoder, &picture, milliseconds, &config);
    WebPPictureFree(&picture);
    if (!added)
        console_say("%s: %s", session->options->out, WebPAnimEncoderGetError(lapse->encoder));
    return added;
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
        if (!add_frame(lapse, time, i * FRAME_MS))
            return false;
    }
    return add_frame(lapse, INFINITY, count * FRAME_MS) &&
           WebPAnimEncoderAdd(lapse->encoder, NULL, count * FRAME_MS + LAST_FRAME_MS, NULL);
}

// The file is replaced whole or not at all.
static bool write_file(const char *out, const WebPData *data) {
    char *draft = NULL;
    if (asprintf(&draft, "%s.%d.new", out, getpid()) < 0)
        return false;
    FILE *stream = fopen(draft, "wbe");
    bool written = stream && fwrite(data->bytes, 1, data->size, stream) == data->size && fflush(stream) == 0 &&
                   fsync(fileno(stream)) == 0;
    written = stream && fclose(stream) == 0 && written && rename(draft, out) == 0;
    if (!written) {
        console_say("%s: %s", out, strerror(errno));
        remove(draft);
    }
    free(draft);
    return written;
}

static bool save(time_lapse *lapse) {
    const char *out = lapse->session.options->out;
    WebPData data = {0};
    bool assembled = WebPAnimEncoderAssemble(lapse->encoder, &data);
    console_progress("Drawing", 1);
    if (!assembled)
        console_say("%s: %s", out, WebPAnimEncoderGetError(lapse->encoder));
    console_defer_interrupts(true);
    bool saved = assembled && write_file(out, &data);
    console_defer_interrupts(false);
    WebPDataClear(&data);
    return saved;
}

bool time_lapse_run(const options *options) {
    time_lapse lapse = {0};
    session *session = &lapse.session;
    bool done = session_open(session, options) && paint_log_read(&lapse.log, session) &&
                session_check(session, sb_renderer_create(session->world, &lapse.renderer, &session->error)) &&
                choose_view(&lapse) && start_encoder(&lapse) && add_frames(&lapse) && save(&lapse);
    WebPAnimEncoderDelete(lapse.encoder);
    free(lapse.pixels);
    free(lapse.log.times);
    sb_renderer_destroy(lapse.renderer);
    session_close(session);
    return done;
}
