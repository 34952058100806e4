// What each stroke of the painting was, so that undo and redo can say what they did.
#pragma once

#include <spraybake/event.h>

// A stroke's first event that changed paint.
typedef struct stroke_note {
    sb_op op;
    sb_finish finish;
    sb_vec3 from, dir; // of a ray
    char object[64];   // what a clear names, or "" for everything
} stroke_note;

// A zeroed one is empty.
typedef struct stroke_log {
    stroke_note *notes;
    size_t count, capacity;
    size_t done;      // the notes after these have been undone
    bool open;        // the stroke in progress has its note
    uint64_t changes; // strokes started, undos and redos so far
} stroke_log;

// Call it with every event that the world accepts.
void stroke_log_hear(stroke_log *log, const sb_event *event);
void stroke_log_clear(stroke_log *log);
// The stroke that an undo would take back, or that a redo would restore. NULL if there is none.
const stroke_note *stroke_log_next(const stroke_log *log, bool undo);
// Of the latest strokes that laid paint, the one with the most others near it: a stroke of the main piece. NULL if
// none.
const stroke_note *stroke_log_find_busiest(const stroke_log *log);
