// The baker follows the history at its own pace, and makes the canvases agree with it.
#pragma once

#include "paint/painter.h"
#include "world/history.h"

typedef struct baker {
    history *history;
    painter *painter;
    stage stage;       // as it stands at `cursor`
    uint32_t cursor;   // the next entry; it is before `baked` while the painter mends
    uint32_t baked;    // the canvases hold the entries before this one
    uint32_t undo_to;  // the first stroke that the canvases have yet to take back, or HISTORY_NONE
    bool must_reset;   // they have yet to be wiped
    bool missed_paint; // an error kept some from a canvas
    double settle_at;  // when a long catch-up next spends time on mipmaps
} baker;

// NULL when out of memory.
baker *baker_create(history *history, const gpu *gl, const sb_world_def *def);
void baker_destroy(baker *baker);

// These make no GL call. Call the first after each undo, and the second before the history is reset.
void baker_follow_undo(baker *baker);
void baker_reset(baker *baker);
uint64_t baker_waiting(const baker *baker);

// These need borrowed GL state.
sb_result baker_run(baker *baker, double seconds, sb_error *error);
// Wipes the canvases, so that every entry waits.
void baker_start_over(baker *baker);
// After starting over: takes it that the canvases were given the first `count` entries.
sb_result baker_skip(baker *baker, uint32_t count, sb_error *error);
