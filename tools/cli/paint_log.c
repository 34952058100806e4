#include "cli/paint_log.h"

#include "cli/console.h"

#include <cglm/struct.h>
#include <stdlib.h>

static void note_event(void *user, const sb_event *event) {
    paint_log *log = user;
    if (event->op != SB_OP_SPRAY && event->op != SB_OP_SPLAT && event->op != SB_OP_DECAL && event->op != SB_OP_FILL)
        return;
    log->rays[log->count].time = fmax(event->time, log->count ? log->rays[log->count - 1].time : 0);
    sb_vec3 *point = &log->rays[log->count++].point;
    if (event->op == SB_OP_FILL) {
        *point = (sb_vec3){NAN, NAN, NAN};
        return;
    }
    sb_hit hit = sb_raycast(log->world, event->from, event->dir, event->range, (sb_object){0});
    *point = hit.object.id ? hit.point : event->from;
    log->last_from = event->from;
    log->last_dir = event->dir;
}

bool paint_log_read(paint_log *log, session *session) {
    *log = (paint_log){.rays = calloc(sb_replay_get_info(session->replay)->events + 1, sizeof *log->rays),
                       .world = session->world};
    if (!log->rays) {
        console_say("out of memory");
        return false;
    }
    if (!session_listen_again(session, note_event, log))
        return false;
    if (!log->count)
        console_say("%s has no paint", session->options->recording);
    return log->count;
}

static vec3s from_eye(const sb_view *view, sb_vec3 point) {
    return (vec3s){{point.x - view->eye.x, point.y - view->eye.y, point.z - view->eye.z}};
}

void paint_log_keep_seen(paint_log *log, const sb_view *view) {
    const float overspray = 1.1f; // a ray just outside the frame still paints its edge
    vec3s forward = glms_vec3_normalize(from_eye(view, view->target));
    vec3s right = hypotf(forward.x, forward.z) > 1e-6f ? glms_vec3_crossn(forward, GLMS_YUP) : GLMS_XUP;
    vec3s up = glms_vec3_cross(right, forward);
    size_t kept = 0;
    for (size_t i = 0; i < log->count; i++) {
        vec3s offset = from_eye(view, log->rays[i].point);
        float high = overspray * tanf(glm_rad(view->fov) / 2) * glms_vec3_dot(offset, forward);
        if (isnan(offset.x) || (fabsf(glms_vec3_dot(offset, up)) < high &&
                                fabsf(glms_vec3_dot(offset, right)) < high * (float)view->width / (float)view->height))
            log->rays[kept++] = log->rays[i];
    }
    log->count = kept ? kept : log->count;
}

bool paint_log_find_piece(const paint_log *log, session *session, sb_renderer *renderer, piece *found) {
    sb_vec3 eye = session->options->eye, target = session->options->target;
    sb_vec3 direction = {target.x - eye.x, target.y - eye.y, target.z - eye.z};
    if (!session_bake(session, INFINITY, true))
        return false;
    if (isnan(eye.x) && log->last_dir.x == 0 && log->last_dir.y == 0 && log->last_dir.z == 0) {
        console_say("%s has only fills; choose a view with --eye and --target", session->options->recording);
        return false;
    }
    if (piece_find(session->world, renderer, isnan(eye.x) ? log->last_from : eye,
                   isnan(eye.x) ? log->last_dir : direction, found, &session->error) == SB_OK)
        return true;
    console_say("%s: %s%s", session->options->recording, session->error.message,
                isnan(eye.x) ? "; choose a piece with --eye and --target" : "");
    return false;
}
