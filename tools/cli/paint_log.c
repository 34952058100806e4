#include "cli/paint_log.h"

#include "cli/console.h"

#include <cglm/struct.h>
#include <stdio.h>
#include <stdlib.h>

#define LEAST_COVER 0.05f

static void note_event(void *user, const sb_event *event) {
    paint_log *log = user;
    bool aimed = event->op == SB_OP_SPRAY || event->op == SB_OP_SPLAT || event->op == SB_OP_DECAL;
    bool whole = event->op == SB_OP_FILL || event->op == SB_OP_PICTURE || event->op == SB_OP_PAGES;
    if (!aimed && !whole && event->op != SB_OP_BALL)
        return;
    struct paint_log_ray ray = {.time = fmax(event->time, log->count ? log->rays[log->count - 1].time : 0),
                                .point = whole ? (sb_vec3){NAN, NAN, NAN} : event->from};
    if (aimed) {
        sb_hit hit = sb_raycast(log->world, event->from, event->dir, event->range, (sb_object){0});
        ray.point = hit.object.id ? hit.point : event->from;
        ray.from = event->from, ray.dir = event->dir;
    }
    log->rays[log->count++] = ray;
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

static bool points_at_paint(session *session, const struct paint_log_ray *ray) {
    sb_hit hit = sb_raycast(session->world, ray->from, ray->dir, FLT_MAX, (sb_object){0});
    sb_paint paint;
    return hit.object.id && sb_paint_at(session->world, hit.object, hit.u, hit.v, &paint, NULL) == SB_OK &&
           paint.cover >= LEAST_COVER;
}

// The last ray may have missed, or been undone. The earlier ones are then tried, more sparsely the more there are.
static sb_result find_last_piece(const paint_log *log, session *session, sb_renderer *renderer, piece *found) {
    enum { TRIES_A_STRIDE = 256, MOST_SEARCHES = 8 };
    sb_result result = SB_ERROR_NOT_FOUND;
    size_t tries = 0, searches = 0;
    snprintf(session->error.message, sizeof session->error.message, "none of its paint is aimed");
    for (size_t back = 1; back <= log->count && result == SB_ERROR_NOT_FOUND && searches < MOST_SEARCHES;
         back += 1 + tries / TRIES_A_STRIDE) {
        const struct paint_log_ray *ray = &log->rays[log->count - back];
        bool aimed = ray->dir.x != 0 || ray->dir.y != 0 || ray->dir.z != 0;
        if (!aimed || (tries++ > 0 && !points_at_paint(session, ray)))
            continue;
        result = piece_find(session->world, renderer, ray->from, ray->dir, found, &session->error);
        searches++;
    }
    return result;
}

bool paint_log_find_piece(const paint_log *log, session *session, sb_renderer *renderer, piece *found) {
    sb_vec3 eye = session->options->eye, target = session->options->target;
    sb_vec3 direction = {target.x - eye.x, target.y - eye.y, target.z - eye.z};
    if (!session_bake(session, INFINITY, true))
        return false;
    if ((isnan(eye.x) ? find_last_piece(log, session, renderer, found)
                      : piece_find(session->world, renderer, eye, direction, found, &session->error)) == SB_OK)
        return true;
    console_say("%s: %s%s", session->options->recording, session->error.message,
                isnan(eye.x) ? "; choose a piece with --eye and --target" : "");
    return false;
}
