#include "bake/page_logs.h"

#include "base/memory.h"
#include "canvas/page_codec.h"

#include <string.h>

// When catching up, only this many of the last strokes get snapshots.
enum { QUICK_UNDOS = 32 };
// How far back a log is searched for an earlier entry of the same stroke. Missing one costs only a snapshot.
enum { LOOK_BACK = 16 };

static page_log *log_of(const page_logs *logs, const page *page) {
    return &logs->logs.items[page->log - 1];
}

const page_log *page_logs_find(const page_logs *logs, const page *page) {
    return page->log ? log_of(logs, page) : NULL;
}

// The place of the first entry that is not before this one.
static uint32_t place_of(const page_log *log, uint32_t entry) {
    uint32_t low = 0, high = (uint32_t)log->entries.count;
    if (high == 0 || log->entries.items[high - 1] < entry)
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

static uint64_t snapshot_bytes(bool has_finish) {
    return (uint64_t)PAGE_TEXELS *
           (uint64_t)(page_format(CHANNEL_PAINT).texel_bytes + has_finish * page_format(CHANNEL_FINISH).texel_bytes);
}

static void drop_snapshot(page_logs *logs, page_log *log, size_t index) {
    entry_snapshot *snapshot = &log->snapshots.items[index];
    logs->bytes -= snapshot->texels.slot.bank ? snapshot_bytes(snapshot->texels.has_finish) : 0;
    canvas_drop_snapshot(log->page->canvas->memory, &snapshot->texels);
    memmove(snapshot, snapshot + 1, (--log->snapshots.count - index) * sizeof *snapshot);
}

static void drop_snapshots_from(page_logs *logs, page_log *log, uint32_t entry) {
    while (log->snapshots.count > 0 && log->snapshots.items[log->snapshots.count - 1].entry >= entry)
        drop_snapshot(logs, log, log->snapshots.count - 1);
}

static void drop_oldest_snapshot(page_logs *logs) {
    snapshot_place place = logs->snapshots.items[logs->oldest_snapshot++];
    page_log *log = &logs->logs.items[place.log];
    for (size_t i = 0; i < log->snapshots.count; i++)
        if (log->snapshots.items[i].entry == place.entry)
            drop_snapshot(logs, log, i);
    if (2 * logs->oldest_snapshot < logs->snapshots.count)
        return;
    logs->snapshots.count -= logs->oldest_snapshot;
    memmove(logs->snapshots.items, logs->snapshots.items + logs->oldest_snapshot, logs->snapshots.count * sizeof place);
    logs->oldest_snapshot = 0;
}

static void queue_missing(page_logs *logs, const page_log *log) {
    for (size_t i = log->applied; i < log->entries.count && !log->starved; i++)
        bit_queue_add(&logs->queue, log->entries.items[i]);
}

// The list of starved logs keeps room for all of them.
static void starve(page_logs *logs, page_log *log) {
    if (!log->starved)
        logs->starved.items[logs->starved.count++] = log->page->log - 1;
    log->starved = true;
}

static void feed(page_logs *logs, page_log *log) {
    for (size_t i = logs->starved.count; log->starved && i-- > 0;)
        if (logs->starved.items[i] == log->page->log - 1) {
            logs->starved.items[i] = logs->starved.items[--logs->starved.count];
            log->starved = false;
        }
}

static bool is_clear(const page_logs *logs, uint32_t entry) {
    return logs->history->entries.items[entry].ray.kind == ENTRY_CLEAR;
}

// Gives the page texels from before `entry`, where its log has changed. The log before that point is as it was.
// With no room for that, the page is starved.
static void rewind_page(page_logs *logs, page_log *log, uint32_t entry) {
    sb_result result = log->page->batched ? painter_flush(logs->painter, NULL) : SB_OK;
    drop_snapshots_from(logs, log, entry + 1);
    const entry_snapshot *snapshot = log->snapshots.count ? &log->snapshots.items[log->snapshots.count - 1] : NULL;
    uint32_t earliest = snapshot ? place_of(log, snapshot->entry) : 0;
    log->applied = place_of(log, entry);
    while (log->applied > earliest && !is_clear(logs, log->entries.items[log->applied - 1]))
        log->applied--;
    bool cleared = log->applied > earliest;
    if (result == SB_OK)
        result = !cleared && !snapshot && log->base
                     ? page_codec_unpack(log->page, log->base, log->base_size, NULL)
                     : canvas_restore(log->page, cleared || !snapshot ? NULL : &snapshot->texels, NULL);
    feed(logs, log);
    log->must_rewind = result != SB_OK;
    if (log->must_rewind)
        starve(logs, log);
    else
        queue_missing(logs, log);
}

static bool need_log(page_logs *logs, page *page) {
    if (page->log)
        return true;
    size_t count = logs->logs.count + 1;
    if (logs->free_logs.count == 0) {
        if (!array_reserve(&logs->logs, 1) || !array_reserve(&logs->free_logs, count) ||
            !array_reserve(&logs->starved, count - logs->starved.count))
            return false;
        logs->free_logs.items[logs->free_logs.count++] = (uint32_t)logs->logs.count++;
    }
    page->log = logs->free_logs.items[--logs->free_logs.count] + 1;
    *log_of(logs, page) = (page_log){.page = page};
    return true;
}

// True unless the log is known to have an entry of the same stroke before this place.
static bool starts_stroke(const page_logs *logs, const page_log *log, uint32_t place, uint32_t stroke) {
    const history *history = logs->history;
    if (stroke == HISTORY_NONE)
        return place == 0;
    for (uint32_t i = place;
         i-- > 0 && place - i <= LOOK_BACK && log->entries.items[i] >= history->strokes.items[stroke].first;)
        if (history->entries.items[log->entries.items[i]].stroke == stroke)
            return false;
    return true;
}

static bool insert(page_logs *logs, page_log *log, uint32_t place, uint32_t entry) {
    uint32_t stroke = logs->history->entries.items[entry].stroke, list = stroke == HISTORY_NONE ? 0 : stroke;
    while (logs->strokes.count <= list)
        if (!array_push(&logs->strokes, (log_list){0}))
            return false;
    if (!array_reserve(&log->entries, 1) ||
        (starts_stroke(logs, log, place, stroke) && !array_push(&logs->strokes.items[list], log->page->log - 1)))
        return false;
    uint32_t *at = &log->entries.items[place];
    if (place < log->entries.count)
        memmove(at + 1, at, (log->entries.count - place) * sizeof *at);
    log->entries.count++;
    *at = entry;
    return true;
}

sb_result page_logs_admit(page_logs *logs, page *page, uint32_t entry, bool *now, sb_error *error) {
    *now = false;
    if (!need_log(logs, page))
        return error_memory(error);
    page_log *log = log_of(logs, page);
    uint32_t place = place_of(log, entry);
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a log with no items has a count of 0
    if (place == log->entries.count || log->entries.items[place] != entry) {
        if (!insert(logs, log, place, entry))
            return error_memory(error);
        if (place < log->applied) {
            rewind_page(logs, log, entry);
            return SB_OK;
        }
        drop_snapshots_from(logs, log, entry + 1);
    }
    // An earlier entry that is not queued has been baked without reaching the page, as can happen to a save's logs on
    // another machine.
    while (!log->starved && log->applied < place && !bit_queue_has(&logs->queue, log->entries.items[log->applied]))
        log->applied++;
    *now = is_clear(logs, entry) ? place >= log->applied : place == log->applied && !log->starved;
    if (!*now && place > log->applied && !log->starved)
        bit_queue_add(&logs->queue, entry);
    return SB_OK;
}

static bool wants_snapshot(const page_logs *logs, const page_log *log, uint32_t entry) {
    const history *history = logs->history;
    uint32_t stroke = history->entries.items[entry].stroke, place = log->applied;
    return stroke != HISTORY_NONE && stroke + QUICK_UNDOS >= history->strokes.count && !log->must_rewind &&
           log->entries.items[place] == entry && (place > 0 || log->base) && starts_stroke(logs, log, place, stroke) &&
           snapshot_bytes(log->page->has_finish) <= logs->budget &&
           (log->snapshots.count == 0 || log->snapshots.items[log->snapshots.count - 1].entry < entry);
}

// A snapshot that finds no memory is left out: it only saves time.
sb_result page_logs_prepare(page_logs *logs, page *page, uint32_t entry, sb_error *error) {
    page_log *log = log_of(logs, page);
    if (!wants_snapshot(logs, log, entry))
        return SB_OK;
    if (page->batched)
        TRY(painter_flush(logs->painter, error));
    uint64_t bytes = page->slot.bank ? snapshot_bytes(page->has_finish) : 0;
    while (logs->bytes + bytes > logs->budget)
        drop_oldest_snapshot(logs);
    entry_snapshot made = {.entry = entry};
    if (!array_reserve(&log->snapshots, 1) || !array_reserve(&logs->snapshots, 1) || !canvas_save(page, &made.texels))
        return SB_OK;
    log->snapshots.items[log->snapshots.count++] = made;
    logs->snapshots.items[logs->snapshots.count++] = (snapshot_place){page->log - 1, entry};
    logs->bytes += bytes;
    return SB_OK;
}

// A clear may have overtaken entries that the page lacked.
void page_logs_done(page_logs *logs, const page *page, uint32_t entry) {
    page_log *log = log_of(logs, page);
    bool in_turn = log->entries.items[log->applied] == entry;
    log->applied = in_turn ? log->applied + 1 : place_of(log, entry) + 1;
    if (!log->starved)
        return;
    log->must_rewind = false;
    feed(logs, log);
    queue_missing(logs, log);
}

void page_logs_starve(page_logs *logs, const page *page) {
    starve(logs, log_of(logs, page));
}

// The entry that the page takes next, or one after all of its entries.
static uint32_t next_entry(const page_log *log) {
    if (log->applied < log->entries.count)
        return log->entries.items[log->applied];
    return log->entries.count ? log->entries.items[log->entries.count - 1] + 1 : 0;
}

void page_logs_retry(page_logs *logs) {
    for (size_t i = logs->starved.count; i-- > 0;) {
        page_log *log = &logs->logs.items[logs->starved.items[i]];
        feed(logs, log);
        if (log->must_rewind)
            rewind_page(logs, log, next_entry(log));
        else
            queue_missing(logs, log);
    }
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
    drop_snapshots_from(logs, log, first + 1);
    if (applied)
        rewind_page(logs, log, first);
    if (log->must_rewind)
        return;
    if (place_of(log, first) == kept)
        drop_snapshots_from(logs, log, first);
    if (log->applied == kept)
        feed(logs, log);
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

void page_logs_drop_entries(page_logs *logs) {
    for (log_list *list = logs->strokes.items; logs->strokes.count > 0 && list->count > 0;) {
        page_log *log = &logs->logs.items[list->items[--list->count]];
        log->entries.count = log->applied = 0;
    }
}

static void free_log(page_log *log) {
    memory_free(log->entries.items);
    memory_free(log->snapshots.items);
    memory_free(log->base);
    *log = (page_log){0};
}

void page_logs_drop_canvas(page_logs *logs, const canvas *canvas) {
    for (size_t i = 0; canvas && i < canvas->pages.count; i++) {
        page *page = canvas->pages.items[i];
        if (!page->log)
            continue;
        drop_snapshots_from(logs, log_of(logs, page), 0);
        feed(logs, log_of(logs, page));
        free_log(log_of(logs, page));
        logs->free_logs.items[logs->free_logs.count++] = page->log - 1;
        page->log = 0;
    }
}

void page_logs_reset(page_logs *logs) {
    while (logs->strokes.count > 0)
        memory_free(logs->strokes.items[--logs->strokes.count].items);
    logs->logs.count = logs->free_logs.count = logs->snapshots.count = logs->oldest_snapshot = 0;
    bit_queue_clear(&logs->queue);
}

void page_logs_free(page_logs *logs) {
    for (size_t i = 0; i < logs->logs.count; i++)
        free_log(&logs->logs.items[i]);
    page_logs_reset(logs);
    memory_free(logs->logs.items);
    memory_free(logs->free_logs.items);
    memory_free(logs->starved.items);
    memory_free(logs->strokes.items);
    memory_free(logs->snapshots.items);
    memory_free(logs->queue.words.items);
}

bool page_logs_adopt(page_logs *logs, page *page, const uint32_t *entries, size_t count, const uint8_t *base,
                     size_t base_size) {
    if (!need_log(logs, page))
        return false;
    page_log *log = log_of(logs, page);
    if (base && !(log->base = memory_alloc(base_size)))
        return false;
    if (base)
        memcpy(log->base, base, log->base_size = base_size);
    for (; log->applied < count; log->applied++)
        if (!insert(logs, log, log->applied, entries[log->applied]))
            return false;
    return true;
}
