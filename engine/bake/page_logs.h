// For each page, the entries of the history that reach it, and how many of those its texels hold. This makes every
// change to the past cost only the pages that it touches.
//
// To take a stroke out, or to put one in under later paint, a page is rewound: it is restored from its latest snapshot
// before that point, or made bare, and its entries from there on are queued to be baked again.
#pragma once

#include "base/bit_queue.h"
#include "paint/painter.h"

// A page's texels after all of its entries that come before `entry`.
typedef struct snapshot {
    uint32_t entry, log;
    // It cannot be baked again, now or once the history is trimmed. The others only save time.
    bool pinned;
    tile *tile;                     // NULL if the page was bare
    struct snapshot *older, *newer; // among those that are not pinned
} snapshot;

// A page's base is what it held before its first entry: paint that was loaded, or whose entries were trimmed. Until the
// page takes that entry, its texels are its base. After that a pinned snapshot is, unless the base is bare.
typedef struct page_log {
    page *page;              // NULL where the log is free
    ARRAY(uint32_t) entries; // in order
    uint32_t applied;
    // No entry is this late or later, and the last one's stroke if that is known. These spare reading the entries.
    uint32_t end, last_stroke;
    bool last_follows; // the last entry is known to follow another of that stroke
    bool active;       // it is in the list of those that may have entries
    bool contested;    // another painter's entry has had to go in under predicted ones
    uint64_t revision; // the history's, when its entries were last renumbered
    ARRAY(snapshot *) snapshots;
} page_log;

typedef ARRAY(uint32_t) log_list;

// A zeroed one with the first four set is empty.
typedef struct page_logs {
    const history *history;
    painter *painter;
    tiles *tiles;
    uint64_t budget, bytes; // of snapshots, as they would be unpacked
    ARRAY(page_log) logs;
    log_list free_logs, active;
    ARRAY(log_list) strokes; // the logs that each stroke is in
    snapshot *oldest, *newest;
    bit_queue queue; // entries that are to be baked again. It must have room for all of the history's
} page_logs;

// After every canvas has been dropped.
void page_logs_free(page_logs *logs);

// Finds the page, or adds it with the texels and the past of the canvas's background. NULL when out of memory.
page *page_logs_need_page(page_logs *logs, canvas *canvas, uint32_t number);
// Has the processor fetch these pages' logs.
void page_logs_prefetch(const page_logs *logs, const page *const *pages, size_t count);
// Adds the entry to the page's log, unless it is there, and tells whether it is now the page's turn to take it.
sb_result page_logs_admit(page_logs *logs, page *page, uint32_t entry, bool *now, sb_error *error);
// Call these when it is the page's turn. The first may take a snapshot, and comes just before the page changes.
sb_result page_logs_prepare(page_logs *logs, page *page, sb_error *error);
void page_logs_done(page_logs *logs, const page *page);

// Makes the page take an entry of its log again, if it has taken it. It must not be in the painter's batch.
void page_logs_repeat(page_logs *logs, const page *page, uint32_t entry);

// Empties the painter's batch without painting it. Its pages take all of their entries again.
void page_logs_drop_batch(page_logs *logs);

// Takes an undone stroke out of the logs that have it. The painter's batch must be empty.
void page_logs_undo(page_logs *logs, uint32_t stroke);
// Follows a reordering that the history has just had, in which no logged entry passes another. It takes out the entries
// that have changed. The painter's batch must be empty.
void page_logs_reorder(page_logs *logs, const reordering *order);
// No page may lack an entry before the cut. False, with nothing changed, if some page has no snapshot from there.
bool page_logs_trim(page_logs *logs, history_cut cut);
// The canvas, which may be NULL, is about to be destroyed.
void page_logs_drop_canvas(page_logs *logs, const canvas *canvas);
// After every canvas has been dropped.
void page_logs_reset(page_logs *logs);

// NULL if the page has none.
const page_log *page_logs_find(const page_logs *logs, const page *page);
// The log's base, unless that is bare or is the page's own tile.
tile *page_logs_base(const page_log *log);
// These two are for a page that is being loaded, and are false when out of memory. The first takes its texels as its
// base, and the second takes it that they now hold these entries.
bool page_logs_adopt_base(page_logs *logs, page *page);
bool page_logs_adopt(page_logs *logs, page *page, const uint8_t *entries, size_t count);
