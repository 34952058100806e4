// `photo`: one piece, straight on and whole.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/paint_log.h"

#include <math.h>
#include <stdlib.h>

#define DEFAULT_LONGEST 3840

static bool take(session *session, sb_renderer *renderer, const piece *piece) {
    const options *options = session->options;
    sb_view view = options->width
                       ? piece_view(piece, options->width, options->height)
                       : piece_fitted_view(piece, isnan(options->longest) ? DEFAULT_LONGEST : (int)options->longest);
    size_t count = (size_t)view.width * (size_t)view.height;
    options_set_lens(options, &view);
    view.paint_only = options->paint_only;
    view.quality = options->quality == SB_QUALITY_HIGH && count > PIECE_MOST_MULTISAMPLED_PIXELS ? SB_QUALITY_MEDIUM
                                                                                                 : options->quality;
    uint8_t *pixels = malloc(count * 4);
    if (!pixels) {
        console_say("out of memory for a picture of %dx%d", view.width, view.height);
        return false;
    }
    console_progress("Drawing", 0);
    sb_result result = sb_render_pixels(renderer, &view, pixels, &session->error);
    console_progress("Drawing", 0.7);
    console_defer_interrupts(true);
    if (result == SB_OK)
        result = sb_write_png(options->out, pixels, view.width, view.height, view.paint_only ? 4 : 3, &session->error);
    console_defer_interrupts(false);
    console_progress("Drawing", 1);
    free(pixels);
    return session_check(session, result);
}

bool photo_run(const options *options) {
    session session;
    paint_log log = {0};
    sb_renderer *renderer = NULL;
    piece piece;
    bool done = session_open(&session, options) && session_check_output(&session, options->out) &&
                paint_log_read(&log, &session) &&
                session_check(&session, sb_renderer_create(session.world, &renderer, &session.error)) &&
                paint_log_find_piece(&log, &session, renderer, &piece) && take(&session, renderer, &piece);
    free(log.rays);
    sb_renderer_destroy(renderer);
    session_close(&session);
    return done;
}
