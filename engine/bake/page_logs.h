// For each page, the entries of the history that reach it, and how many of those its texels hold. This makes every
// change to the past cost only the pages that it touches.
//
// To take a stroke out, or to put one in under later paint, a page is rewound: it is restored from its latest snapshot
// before that point, or made bare, and its entries from there on are queued to be baked again.
#pragma once

#include "base/bit_queue.h"
#include "painting/history.h"

// A page's texels just before an entry.
typedef struct entry_snapshot {
    uint32_t entry;
    page_snapshot texels;
} entry_snapshot;

typedef struct page_log {
    page *page;              // NULL where the log is free
    ARRAY(uint32_t) entries; // in order
    uint32_t applied;
    bool starved;     // the next entry found no room
    bool must_rewind; // so did a rewind, and the texels are not yet those that `applied` says
    ARRAY(entry_snapshot) snapshots;
    // What the page held before its first entry, packed as in canvas/page_codec.h. NULL if it was bare.
    uint8_t *base;
    size_t base_size;
} page_log;

typedef ARRAY(uint32_t) log_list;

typedef struct snapshot_place {
    uint32_t log, entry;
} snapshot_place;

// A zeroed one with the first three set is empty.
typedef struct page_logs {
    const history *history;
    painter *painter;
    uint64_t budget, bytes; // of snapshots
    ARRAY(page_log) logs;
    log_list free_logs, starved;
    ARRAY(log_list) strokes;         // the logs that each stroke is in. A history with no strokes has one list
    ARRAY(snapshot_place) snapshots; // oldest first, from `oldest_snapshot` on; some are gone already
    size_t oldest_snapshot;
    bit_queue queue; // entries that are to be baked again. It must have room for all of the history's
} page_logs;

// It leaves the snapshots' slots to the pool's own end.
void page_logs_free(page_logs *logs);

// Adds the entry to the page's log, unless it is there, and tells whether it is now the page's turn to take it.
sb_result page_logs_admit(page_logs *logs, page *page, uint32_t entry, bool *now, sb_error *error);
// After admitting it. The first may take a snapshot, and comes just before the page changes.
sb_result page_logs_prepare(page_logs *logs, page *page, uint32_t entry, sb_error *error);
void page_logs_done(page_logs *logs, const page *page, uint32_t entry);
void page_logs_starve(page_logs *logs, const page *page);
// Queues the entries that starved pages lack.
void page_logs_retry(page_logs *logs);

// Takes an undone stroke out of the logs that have it.
void page_logs_undo(page_logs *logs, uint32_t stroke);
// Empties the logs of a history that is not kept. No page may lack an entry.
void page_logs_drop_entries(page_logs *logs);
// The canvas, which may be NULL, is about to be destroyed.
void page_logs_drop_canvas(page_logs *logs, const canvas *canvas);
// After every canvas has been dropped.
void page_logs_reset(page_logs *logs);

// NULL if the page has none.
const page_log *page_logs_find(const page_logs *logs, const page *page);
// For a page that has no log and already holds these entries, on top of `base`, which is copied and may be NULL. False
// when out of memory.
bool page_logs_adopt(page_logs *logs, page *page, const uint32_t *entries, size_t count, const uint8_t *base,
                     size_t base_size);
