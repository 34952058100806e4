// The baker follows the history at its own pace, and makes the canvases agree with it. It always bakes the earliest
// entry that some page lacks.
#pragma once

#include "bake/page_logs.h"
#include "canvas/texture_copies.h"
#include "painting/painting.h"

typedef struct baker {
    painting *painting;
    history *history; // its
    canvas_store store;
    texture_copies copies;
    painter *painter;
    page_logs logs;
    poses poses;
    uint32_t cursor;  // no entry from this one on has been baked
    uint32_t current; // the entry whose pages are being painted, or HISTORY_NONE
    bool must_reset;  // the canvases have yet to be emptied
    bool has_bases;   // some pages were loaded with paint that no entry made
    // While pages wait for room: why, and how many bytes were in use when they last tried.
    sb_error shortage;
    uint64_t bytes_at_shortage;
    bool software;
    double cell_seconds; // what one cell of one ray has lately cost, for updates with a deadline
} baker;

// NULL when out of memory. It changes no GL state, and neither does its end.
baker *baker_create(painting *painting, const gpu *gl, uint64_t budget);
void baker_destroy(baker *baker);

// These make no GL call. Call the first when the painting is reset.
void baker_reset(baker *baker);
// Entries and undos that wait, 1 if paint waits for room, and 1 for a batch that failed.
uint64_t baker_waiting(const baker *baker);
// True if a run would have nothing to do.
bool baker_is_idle(const baker *baker);
// As sb_world_info has it.
uint64_t baker_paint_bytes(const baker *baker);
// False if some of the object's paint waits for room. SCENE_NONE asks about every object.
bool baker_has_all_paint(const baker *baker, uint32_t object);

// The rest need borrowed GL state.
sb_result baker_run(baker *baker, double seconds, sb_error *error);
// Empties the canvases, so that every entry waits.
void baker_start_over(baker *baker);
// After starting over: takes it that the canvases were given the first `count` entries as they stand.
void baker_skip(baker *baker, uint32_t count);
