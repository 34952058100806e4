// The baker follows the history at its own pace, and makes the canvases agree with it. It always bakes the earliest
// entry that some page lacks.
#pragma once

#include "bake/page_logs.h"
#include "canvas/streaming.h"
#include "canvas/texture_copies.h"
#include "painting/painting.h"

#define BAKER_ALL_PAGES UINT32_MAX

typedef struct baker {
    painting *painting;
    history *history; // the painting's
    canvas_store store;
    texture_copies copies;
    streaming streaming;
    painter *painter;
    page_logs logs;
    poses poses;
    uint32_t cursor;  // no entry from this one on has been baked
    uint32_t current; // the entry whose pages are being painted, or HISTORY_NONE
    bool must_reset;  // the canvases have yet to be emptied
    bool has_bases;   // some pages were loaded with paint that no entry made
    // While this is set, only that object's pages are painted, or only one of them.
    const object *focus;
    uint32_t focus_page;
    bool software;
    // What one cell of one ray has lately cost, for updates with a deadline. On a GPU, a pair of timestamps measures
    // it.
    double cell_seconds, gpu_cell_seconds;
    GLuint timestamps[2];
    uint64_t timed_cells; // between those, or 0 if none are on their way
} baker;

// NULL when out of memory. It changes no GL state, and neither does its end.
baker *baker_create(painting *painting, const gpu *gl, uint64_t budget, uint64_t archive_budget);
void baker_destroy(baker *baker);

// Call it when the painting is reset. It makes no GL call.
void baker_reset(baker *baker);
// Puts the history in the server's order, as its peer is about to go. It makes no GL call.
void baker_leave_peer(baker *baker);
// Entries and undos that wait, and 1 for a reset or for a batch that failed.
uint64_t baker_waiting(const baker *baker);
// True if a run would have nothing to do.
bool baker_is_idle(const baker *baker);

// The rest need borrowed GL state.
sb_result baker_run(baker *baker, double seconds, sb_error *error);
// Bakes all that waits for one object, or for one of its pages, ahead of the rest.
sb_result baker_run_for(baker *baker, const object *object, uint32_t page, sb_error *error);
// Empties the canvases, so that every entry waits.
void baker_start_over(baker *baker);
// After starting over: takes it that the canvases were given the first `count` entries as they stand.
void baker_skip(baker *baker, uint32_t count);

// For page_ops.c.

static inline bool baker_is_in_focus(const baker *baker, const canvas *canvas, uint32_t number) {
    return !baker->focus ||
           (canvas->object == baker->focus && (baker->focus_page == BAKER_ALL_PAGES || baker->focus_page == number));
}

// As page_logs_need_page, for the current entry.
page *baker_need_page(baker *baker, canvas *canvas, uint32_t number);
// Carries out the current entry, which no shader draws.
sb_result page_ops_run(baker *baker, sb_error *error);
