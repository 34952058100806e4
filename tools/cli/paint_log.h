// What `photo` and `time-lapse` need to know of a recording's paint: when each ray came, and where it went.
#pragma once

#include "cli/session.h"
#include "common/piece.h"

typedef struct paint_log {
    struct paint_log_ray {
        double time;
        sb_vec3 point;     // where its axis meets a surface, or else its nozzle. A fill has NAN, and counts as seen
        sb_vec3 from, dir; // the second is 0 for paint that is not aimed
    } * rays;              // in order; free it
    const sb_world *world;
    size_t count;
} paint_log;

// Goes through the session's recording again, which leaves every event applied and none baked. It fails, saying why,
// if the recording has no paint.
bool paint_log_read(paint_log *log, session *session);
// Drops the rays that land outside the view, unless all of them do.
void paint_log_keep_seen(paint_log *log, const sb_view *view);
// Bakes the whole painting, and finds the piece that the options look at, or else the one that was painted last.
bool paint_log_find_piece(const paint_log *log, session *session, sb_renderer *renderer, piece *found);
