#include "session/stroke_log.h"

#include <SDL_stdinc.h>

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

const stroke_note *stroke_log_last_paint(const stroke_log *log) {
    for (size_t i = log->done; i > 0; i--)
        if (log->notes[i - 1].op != SB_OP_CLEAR && log->notes[i - 1].finish != SB_FINISH_BUFF)
            return &log->notes[i - 1];
    return NULL;
}
