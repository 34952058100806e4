#include "bake/page_logs.h"

#include "base/memory.h"
#include "base/prefetch.h"

#include <string.h>

// When catching up, only this many of the last strokes get snapshots.
enum { QUICK_UNDOS = 32 };
// How far back a log is searched for an earlier entry of the same stroke. Missing one costs only a snapshot.
enum { LOOK_BACK = 16 };
// A contested page gets another snapshot once it has taken this many confirmed entries since its last.
enum { CONTESTED_RUN = 12 };

static page_log *log_of(const page_logs *logs, const page *page) {
    return &logs->logs.items[page->log - 1];
}

const page_log *page_logs_find(const page_logs *logs, const page *page) {
    return page->log ? log_of(logs, page) : NULL;
}

// The place of the first entry that is not before this one.
static uint32_t place_of(const page_log *log, uint32_t entry) {
    uint32_t low = 0, high = (uint32_t)log->entries.count;
    if (high == 0 || log->end <= entry)
        return high;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (log->entries.items[middle] < entry)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint64_t snapshot_bytes(const tile *tile) {
    return tile ? sizeof(uint16_t[PAGE_VALUES]) * (1 + tile->has_finish) : 0;
}

static void pin(page_logs *logs, snapshot *snapshot) {
    if (snapshot->pinned)
        return;
    *(snapshot->older ? &snapshot->older->newer : &logs->oldest) = snapshot->newer;
    *(snapshot->newer ? &snapshot->newer->older : &logs->newest) = snapshot->older;
    snapshot->pinned = true;
}

static void drop_snapshot(page_logs *logs, snapshot *dropped) {
    page_log *log = &logs->logs.items[dropped->log];
    size_t kept = 0;
    for (size_t i = 0; i < log->snapshots.count; i++)
        if (log->snapshots.items[i] != dropped)
            log->snapshots.items[kept++] = log->snapshots.items[i];
    log->snapshots.count = kept;
    pin(logs, dropped);
    logs->bytes -= snapshot_bytes(dropped->tile);
    tile_release(logs->tiles, dropped->tile);
    memory_free(dropped);
}

static snapshot *last_snapshot(const page_log *log) {
    return log->snapshots.count > 0 ? log->snapshots.items[log->snapshots.count - 1] : NULL;
}

static void drop_snapshots_from(page_logs *logs, page_log *log, uint32_t entry) {
    for (snapshot *last; (last = last_snapshot(log)) && last->entry >= entry;)
        drop_snapshot(logs, last);
}

// False if it finds no room.
static bool take_snapshot(page_logs *logs, page_log *log, uint32_t entry, tile *tile, bool pinned) {
    uint64_t bytes = snapshot_bytes(tile);
    while (!pinned && logs->bytes + bytes > logs->budget && logs->oldest)
        drop_snapshot(logs, logs->oldest); // NOLINT(clang-analyzer-unix.Malloc): that takes it out of the list
    bool room = (pinned || logs->bytes + bytes <= logs->budget) && array_reserve(&log->snapshots, 1);
    snapshot *made = room ? memory_alloc(sizeof *made) : NULL;
    if (!made)
        return false;
    *made = (snapshot){entry, (uint32_t)(log - logs->logs.items), pinned, tile_retain(tile), logs->newest, NULL};
    if (!pinned) {
        *(logs->newest ? &logs->newest->newer : &logs->oldest) = made;
        logs->newest = made;
    }
    log->snapshots.items[log->snapshots.count++] = made;
    logs->bytes += bytes;
    return true;
}

static bool is_clear(const page_logs *logs, uint32_t entry) {
    return logs->history->entries.items[entry].ray.kind == RAY_CLEAR;
}

// Gives the page texels from before `entry`, where its log has changed. The log before that point is as it was.
static void rewind_page(page_logs *logs, page_log *log, uint32_t entry) {
    drop_snapshots_from(logs, log, entry + 1);
    const snapshot *snapshot = last_snapshot(log);
    uint32_t earliest = snapshot ? place_of(log, snapshot->entry) : 0;
    log->applied = place_of(log, entry);
    while (log->applied > earliest && !is_clear(logs, log->entries.items[log->applied - 1]))
        log->applied--;
    canvas_set_tile(log->page, log->applied > earliest || !snapshot ? NULL : tile_retain(snapshot->tile));
    for (size_t i = log->applied; i < log->entries.count; i++)
        bit_queue_add(&logs->queue, log->entries.items[i]);
}

// One that has no page yet. NULL when out of memory.
static page_log *take_log(page_logs *logs) {
    if (logs->free_logs.count > 0)
        return &logs->logs.items[logs->free_logs.items[--logs->free_logs.count]];
    if (!array_reserve(&logs->free_logs, logs->logs.count + 1) || !array_push(&logs->logs, (page_log){0}))
        return NULL;
    return &logs->logs.items[logs->logs.count - 1];
}

static void free_log(page_logs *logs, page_log *log) {
    drop_snapshots_from(logs, log, 0);
    memory_free(log->entries.items);
    memory_free(log->snapshots.items);
    *log = (page_log){.active = log->active};
    logs->free_logs.items[logs->free_logs.count++] = (uint32_t)(log - logs->logs.items);
}

static void give_log(page_logs *logs, page_log *log, page *page) {
    log->page = page;
    page->log = (uint32_t)(log - logs->logs.items) + 1;
}

static bool need_log(page_logs *logs, page *page) {
    page_log *log = page->log ? NULL : take_log(logs);
    if (log)
        give_log(logs, log, page);
    return page->log != 0;
}

// True unless the log is known to have an entry of the same stroke before this place.
static bool starts_stroke(const page_logs *logs, const page_log *log, uint32_t place, uint32_t stroke) {
    const history *history = logs->history;
    bool after_last = place > 0 && place == log->entries.count, is_last = place + 1 == log->entries.count;
    if (stroke == HISTORY_NONE || (log->last_stroke == stroke && (after_last || (is_last && log->last_follows))))
        return false;
    for (uint32_t i = place;
         i-- > 0 && place - i <= LOOK_BACK && log->entries.items[i] >= history->strokes.items[stroke].first;)
        if (history->entries.items[log->entries.items[i]].stroke == stroke)
            return false;
    return true;
}

static bool insert(page_logs *logs, page_log *log, uint32_t place, uint32_t entry) {
    uint32_t stroke = logs->history->entries.items[entry].stroke, number = (uint32_t)(log - logs->logs.items);
    while (stroke != HISTORY_NONE && logs->strokes.count <= stroke)
        if (!array_push(&logs->strokes, (log_list){0}))
            return false;
    if (!log->active && !(log->active = array_push(&logs->active, number)))
        return false;
    bool starts = starts_stroke(logs, log, place, stroke);
    if (!array_reserve(&log->entries, 1) || (starts && !array_push(&logs->strokes.items[stroke], number)))
        return false;
    uint32_t *at = &log->entries.items[place];
    if (place < log->entries.count)
        memmove(at + 1, at, (log->entries.count - place) * sizeof *at);
    if (place == log->entries.count++)
        log->last_stroke = stroke, log->last_follows = !starts;
    log->end = entry >= log->end ? entry + 1 : log->end;
    *at = entry;
    return true;
}

static bool copy_log(page_logs *logs, const page_log *from, page_log *to) {
    bool room = true;
    for (uint32_t i = 0; i < from->entries.count && room; i++)
        room = insert(logs, to, i, from->entries.items[i]);
    for (size_t i = 0; i < from->snapshots.count && room; i++)
        room = !from->snapshots.items[i]->pinned ||
               take_snapshot(logs, to, from->snapshots.items[i]->entry, from->snapshots.items[i]->tile, true);
    to->applied = from->applied;
    return room;
}

// The page is added last, so that no failure leaves one that lacks the background's past.
page *page_logs_need_page(page_logs *logs, canvas *canvas, uint32_t number) {
    const page *background = canvas->background;
    page *page = background ? canvas_find_page(canvas, number) : canvas_need_page(canvas, number);
    if (page || !background)
        return page;
    page_log *log = take_log(logs);
    if (!log)
        return NULL;
    if ((background->log && !copy_log(logs, log_of(logs, background), log)) ||
        !(page = canvas_need_page(canvas, number))) {
        free_log(logs, log);
        return NULL;
    }
    give_log(logs, log, page);
    canvas_set_tile(page, tile_retain(background->tile));
    return page;
}

void page_logs_prefetch(const page_logs *logs, const page *const *pages, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (pages[i]->log)
            prefetch(log_of(logs, pages[i]), sizeof(page_log));
    for (size_t i = 0; i < count; i++) {
        const page_log *log = page_logs_find(logs, pages[i]);
        if (log && log->entries.count > 0)
            prefetch(&log->entries.items[log->entries.count - 1], sizeof(uint32_t[2]));
    }
}

sb_result page_logs_admit(page_logs *logs, page *page, uint32_t entry, bool *now, sb_error *error) {
    *now = false;
    if (!need_log(logs, page))
        return error_memory(error);
    page_log *log = log_of(logs, page);
    uint32_t place = place_of(log, entry);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a log with no items has a count of 0
    if (place == log->entries.count || log->entries.items[place] != entry) {
        if (place < log->applied && page->batched)
            TRY(painter_flush(logs->painter, error));
        if (!insert(logs, log, place, entry))
            return error_memory(error);
        if (place < log->applied) {
            log->contested |= logs->history->predicted > 0;
            rewind_page(logs, log, entry);
            return SB_OK;
        }
        drop_snapshots_from(logs, log, entry + 1);
    }
    // An earlier entry that is not queued has been baked without reaching the page, as can happen to a save's logs on
    // another machine.
    while (log->applied < place && !bit_queue_has(&logs->queue, log->entries.items[log->applied]))
        log->applied++;
    *now = place == log->applied;
    if (place > log->applied)
        bit_queue_add(&logs->queue, entry);
    return SB_OK;
}

// The history may be trimmed between any two runs of entries, and the page's texels from there are then its base.
static bool needs_pin(const page_logs *logs, const page_log *log) {
    const uint32_t *next = &log->entries.items[log->applied], depth = logs->history->depth;
    if (log->applied == 0)
        return depth > 0 && (log->page->tile || log->page->batched);
    return depth > 0 && depth != HISTORY_UNLIMITED && next[0] / HISTORY_RUN != next[-1] / HISTORY_RUN;
}

static bool speeds_undo(const page_logs *logs, const page_log *log) {
    uint32_t place = log->applied, stroke = logs->history->entries.items[log->entries.items[place]].stroke;
    return place > 0 && stroke + QUICK_UNDOS >= logs->history->strokes.count && starts_stroke(logs, log, place, stroke);
}

// Other painters' entries will go in just before the first that is predicted.
static bool speeds_reordering(const page_logs *logs, const page_log *log) {
    size_t confirmed = logs->history->entries.count - logs->history->predicted;
    const uint32_t *next = &log->entries.items[log->applied];
    const snapshot *last = last_snapshot(log);
    return log->contested && log->applied >= CONTESTED_RUN && next[0] >= confirmed && next[-1] < confirmed &&
           (!last || last->entry <= next[-CONTESTED_RUN]);
}

sb_result page_logs_prepare(page_logs *logs, page *page, sb_error *error) {
    page_log *log = log_of(logs, page);
    bool pinned = needs_pin(logs, log);
    if (!pinned && !speeds_undo(logs, log) && !speeds_reordering(logs, log))
        return SB_OK;
    snapshot *last = last_snapshot(log);
    if (last && place_of(log, last->entry) >= log->applied) {
        if (pinned && place_of(log, last->entry) == log->applied)
            pin(logs, last);
        return SB_OK;
    }
    if (page->batched)
        TRY(painter_flush(logs->painter, error));
    uint32_t entry = log->entries.items[log->applied];
    entry = !pinned ? entry : log->applied == 0 ? 0 : entry - entry % HISTORY_RUN;
    return take_snapshot(logs, log, entry, page->tile, pinned) || !pinned ? SB_OK : error_memory(error);
}

void page_logs_done(page_logs *logs, const page *page) {
    log_of(logs, page)->applied++;
}

void page_logs_repeat(page_logs *logs, const page *page, uint32_t entry) {
    page_log *log = log_of(logs, page);
    if (place_of(log, entry) < log->applied)
        rewind_page(logs, log, entry);
}

void page_logs_drop_batch(page_logs *logs) {
    for (size_t i = 0; i < logs->active.count; i++) {
        page_log *log = &logs->logs.items[logs->active.items[i]];
        if (log->page && log->page->batched)
            rewind_page(logs, log, log->entries.items[0]);
    }
    painter_drop_batch(logs->painter);
}

// Takes out every undone entry from this one on.
static void filter(page_logs *logs, page_log *log, uint32_t from) {
    uint32_t *entries = log->entries.items, kept = place_of(log, from);
    while (kept < log->entries.count && !history_is_undone(logs->history, entries[kept]))
        kept++;
    if (kept == log->entries.count)
        return;
    uint32_t first = entries[kept];
    bool applied = kept < log->applied;
    for (uint32_t i = kept; i < log->entries.count; i++)
        if (!history_is_undone(logs->history, entries[i]))
            entries[kept++] = entries[i];
    log->entries.count = kept;
    log->last_stroke = HISTORY_NONE;
    drop_snapshots_from(logs, log, first + 1);
    if (applied)
        rewind_page(logs, log, first);
    if (place_of(log, first) == kept)
        drop_snapshots_from(logs, log, first);
}

void page_logs_undo(page_logs *logs, uint32_t stroke) {
    if (stroke >= logs->strokes.count)
        return;
    log_list *list = &logs->strokes.items[stroke];
    for (size_t i = 0; i < list->count; i++)
        filter(logs, &logs->logs.items[list->items[i]], logs->history->strokes.items[stroke].first);
    memory_free(list->items);
    *list = (log_list){0};
}

// A snapshot is renumbered to just after the last entry that it holds, so that it outlasts others that go in later.
static void reorder_log(page_logs *logs, page_log *log, const reordering *order) {
    uint32_t *entries = log->entries.items, kept = place_of(log, order->first), changed = HISTORY_NONE;
    for (size_t i = log->snapshots.count; i-- > 0 && log->snapshots.items[i]->entry > order->first;) {
        uint32_t held = place_of(log, log->snapshots.items[i]->entry);
        log->snapshots.items[i]->entry = held > kept ? reordering_place(order, entries[held - 1]) + 1 : order->first;
    }
    bool applied = false;
    for (uint32_t i = kept; i < log->entries.count; i++) {
        bool gone = bit_queue_has(&order->changed, entries[i]);
        applied |= gone && i < log->applied;
        entries[kept] = reordering_place(order, entries[i]);
        log->end = entries[kept] + 1;
        changed = gone && changed == HISTORY_NONE ? entries[kept] : changed;
        kept += !gone;
    }
    log->entries.count = kept;
    log->revision = logs->history->revision;
    if (changed == HISTORY_NONE)
        return;
    log->last_stroke = HISTORY_NONE;
    drop_snapshots_from(logs, log, changed + 1);
    if (applied)
        rewind_page(logs, log, changed);
    if (place_of(log, changed) == kept)
        drop_snapshots_from(logs, log, changed);
}

void page_logs_reorder(page_logs *logs, const reordering *order) {
    uint32_t last = HISTORY_NONE;
    for (size_t i = 0; i < order->places.count; i++) {
        uint32_t stroke = logs->history->entries.items[order->places.items[i]].stroke;
        for (size_t k = 0; stroke != last && stroke < logs->strokes.count && k < logs->strokes.items[stroke].count;
             k++) {
            page_log *log = &logs->logs.items[logs->strokes.items[stroke].items[k]];
            if (log->end > order->first && log->revision != logs->history->revision)
                reorder_log(logs, log, order);
        }
        last = stroke;
    }
}

// The snapshot that is to be the log's base once its first `count` entries are gone, or NULL.
static snapshot *find_base(const page_log *log, uint32_t count) {
    for (size_t i = 0; i < log->snapshots.count; i++)
        if (place_of(log, log->snapshots.items[i]->entry) == count)
            return log->snapshots.items[i];
    return NULL;
}

tile *page_logs_base(const page_log *log) {
    const snapshot *base = log->entries.count > 0 ? find_base(log, 0) : NULL;
    return base ? base->tile : NULL;
}

static void trim_log(page_logs *logs, page_log *log, uint32_t cut) {
    uint32_t count = place_of(log, cut);
    snapshot *base = count < log->applied ? find_base(log, count) : NULL;
    for (size_t i = log->snapshots.count; i-- > 0;) {
        snapshot *snapshot = log->snapshots.items[i];
        if (base && snapshot == base) {
            pin(logs, base);
            base->entry = 0;
        } else if (place_of(log, snapshot->entry) > count) {
            snapshot->entry -= cut;
        } else {
            drop_snapshot(logs, snapshot);
        }
    }
    array_drop_first(&log->entries, count);
    log->applied -= count;
    log->end = log->end > cut ? log->end - cut : 0;
    log->last_stroke = HISTORY_NONE;
    for (size_t i = 0; i < log->entries.count; i++)
        log->entries.items[i] -= cut;
}

// Without strokes no page is ever rewound, so none needs a base.
bool page_logs_trim(page_logs *logs, history_cut cut) {
    for (size_t i = 0; i < logs->active.count && logs->history->depth > 0; i++) {
        const page_log *log = &logs->logs.items[logs->active.items[i]];
        uint32_t count = place_of(log, cut.entries);
        if (count > log->applied || (count > 0 && count < log->applied && !find_base(log, count)))
            return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < logs->active.count; i++) {
        page_log *log = &logs->logs.items[logs->active.items[i]];
        trim_log(logs, log, cut.entries);
        if ((log->active = log->entries.count > 0))
            logs->active.items[kept++] = logs->active.items[i];
    }
    logs->active.count = kept;
    size_t strokes = cut.strokes < logs->strokes.count ? cut.strokes : logs->strokes.count;
    for (size_t i = 0; i < strokes; i++)
        memory_free(logs->strokes.items[i].items);
    array_drop_first(&logs->strokes, strokes);
    return true;
}

void page_logs_drop_canvas(page_logs *logs, const canvas *canvas) {
    for (size_t i = 0; canvas && i < canvas->pages.count; i++)
        if (canvas->pages.items[i]->log)
            free_log(logs, log_of(logs, canvas->pages.items[i]));
}

void page_logs_reset(page_logs *logs) {
    while (logs->strokes.count > 0)
        memory_free(logs->strokes.items[--logs->strokes.count].items);
    logs->logs.count = logs->free_logs.count = logs->active.count = 0;
    bit_queue_clear(&logs->queue);
}

void page_logs_free(page_logs *logs) {
    page_logs_reset(logs);
    memory_free(logs->logs.items);
    memory_free(logs->free_logs.items);
    memory_free(logs->strokes.items);
    memory_free(logs->active.items);
    memory_free(logs->queue.words.items);
}

bool page_logs_adopt_base(page_logs *logs, page *page) {
    return need_log(logs, page) && take_snapshot(logs, log_of(logs, page), 0, page->tile, true);
}

bool page_logs_adopt(page_logs *logs, page *page, const uint8_t *entries, size_t count) {
    if (!need_log(logs, page))
        return false;
    for (page_log *log = log_of(logs, page); log->applied < count; log->applied++) {
        uint32_t entry;
        memcpy(&entry, entries + log->applied * sizeof entry, sizeof entry);
        if (!insert(logs, log, log->applied, entry))
            return false;
    }
    return true;
}
