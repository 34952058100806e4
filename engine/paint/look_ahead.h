// Searches for the pages of the next rays on other threads, while the painter is busy with earlier ones. It takes rays
// that meet the scene in its present poses, and leaves those that meet a bent object. No GL.
#pragma once

#include "base/workers.h"
#include "paint/page_search.h"
#include "painting/history.h"

#include <stdatomic.h>

enum { LOOK_AHEAD_STRETCHES = 48 };

// Entries that one thread searches in a row.
typedef struct stretch {
    task task;
    struct look_ahead *owner;
    uint32_t first, end;
    ARRAY(uint8_t) found; // each search, packed
    size_t read;          // of those bytes
    bool back;            // its thread has finished with it
} stretch;

// A zeroed one is stopped.
typedef struct look_ahead {
    const history *history;
    const poses *poses;
    occlusion_options options;
    workers workers;
    bool started;
    atomic_bool cancelled;
    stretch stretches[LOOK_AHEAD_STRETCHES]; // a ring
    uint32_t given, used;                    // how many since it was last emptied
    uint32_t next;                           // the first entry that is in none of them
    uint32_t length;                         // of the next one
    struct {
        atomic_flag busy;
        page_search search;
    } scratch[WORKERS_MOST + 1];
} look_ahead;

// Call it for each new entry with a cone, in order, with the poses that it meets. True if `search` now holds its
// finished search. The history and the poses must not change until it is emptied or stopped.
bool look_ahead_take(look_ahead *ahead, const history *history, const poses *poses, uint32_t entry,
                     page_search *search);
// Forgets what it has found, and waits until no thread reads the poses.
void look_ahead_empty(look_ahead *ahead);
// Also ends its threads.
void look_ahead_stop(look_ahead *ahead);
// It is stopped, and can be used again.
void look_ahead_free(look_ahead *ahead);
