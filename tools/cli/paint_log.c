#include "cli/paint_log.h"

#include "cli/console.h"

#include <math.h>
#include <stdlib.h>

static void note_event(void *user, const sb_event *event) {
    paint_log *log = user;
    if (event->op != SB_OP_SPRAY && event->op != SB_OP_SPLAT)
        return;
    log->times[log->count] = fmax(event->time, log->count ? log->times[log->count - 1] : 0);
    log->count++;
    log->last_from = event->from;
    log->last_dir = event->dir;
}

bool paint_log_read(paint_log *log, session *session) {
    *log = (paint_log){.times = calloc(sb_replay_get_info(session->replay)->events + 1, sizeof *log->times)};
    if (!log->times) {
        console_say("out of memory");
        return false;
    }
    sb_result result = sb_replay_seek(session->replay, session->world, -1, true, &session->error);
    sb_listen(session->world, note_event, log);
    if (result == SB_OK)
        result = sb_replay_seek(session->replay, session->world, INFINITY, true, &session->error);
    sb_listen(session->world, NULL, NULL);
    if (result == SB_OK && !log->count)
        console_say("%s has no paint", session->options->recording);
    return session_check(session, result) && log->count;
}

bool paint_log_find_piece(const paint_log *log, session *session, sb_renderer *renderer, piece *found) {
    sb_vec3 eye = session->options->eye, target = session->options->target;
    sb_vec3 direction = {target.x - eye.x, target.y - eye.y, target.z - eye.z};
    if (!session_bake(session, INFINITY, true))
        return false;
    if (piece_find(session->world, renderer, isnan(eye.x) ? log->last_from : eye,
                   isnan(eye.x) ? log->last_dir : direction, found, &session->error) == SB_OK)
        return true;
    console_say("%s: %s%s", session->options->recording, session->error.message,
                isnan(eye.x) ? "; choose a piece with --eye and --target" : "");
    return false;
}
