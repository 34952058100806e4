#include "session/stroke_log.h"

#include "base/basics.h"

#define STROKES_COMPARED 1000
#define NEAR_METRES 1.5f

static void add_note(stroke_log *log, const sb_event *event) {
    if (log->done == log->capacity) {
        stroke_note *notes = realloc(log->notes, (2 * log->capacity + 64) * sizeof *notes);
        if (!notes)
            return;
        log->notes = notes;
        log->capacity = 2 * log->capacity + 64;
    }
    stroke_note *note = &log->notes[log->done++];
    *note = (stroke_note){event->op, event->finish, event->from, event->dir, ""};
    if (event->op == SB_OP_CLEAR && event->name)
        SDL_utf8strlcpy(note->object, event->name, sizeof note->object);
    log->count = log->done;
    log->open = true;
}

void stroke_log_hear(stroke_log *log, const sb_event *event) {
    sb_op op = event->op;
    if (op == SB_OP_STROKE || op == SB_OP_UNDO || op == SB_OP_REDO) {
        log->open = false;
        log->changes++;
    }
    if (op == SB_OP_UNDO && log->done > 0)
        log->done--;
    else if (op == SB_OP_REDO && log->done < log->count)
        log->done++;
    else if (!log->open && (op == SB_OP_SPRAY || op == SB_OP_SPLAT || op == SB_OP_DRIP || op == SB_OP_CLEAR))
        add_note(log, event);
}

void stroke_log_clear(stroke_log *log) {
    free(log->notes);
    *log = (stroke_log){0};
}

const stroke_note *stroke_log_next(const stroke_log *log, bool undo) {
    if (undo)
        return log->done > 0 ? &log->notes[log->done - 1] : NULL;
    return log->done < log->count ? &log->notes[log->done] : NULL;
}

static bool lays_paint(const stroke_note *note) {
    return note->op != SB_OP_CLEAR && note->finish != SB_FINISH_BUFF;
}

const stroke_note *stroke_log_find_busiest(const stroke_log *log) {
    const stroke_note *busiest = NULL;
    size_t first = log->done > STROKES_COMPARED ? log->done - STROKES_COMPARED : 0;
    int most = 0;
    for (size_t i = first; i < log->done; i++) {
        int near = 0;
        for (size_t j = first; j < log->done && lays_paint(&log->notes[i]); j++)
            near += glms_vec3_distance(vec_in(log->notes[i].from), vec_in(log->notes[j].from)) < NEAR_METRES;
        if (near > 0 && near >= most) {
            most = near;
            busiest = &log->notes[i];
        }
    }
    return busiest;
}
