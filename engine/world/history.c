#include "world/history.h"

#include "base/hash.h"

#include <stdlib.h>

void history_start(history *history, const scene *scene, bool kept) {
    *history = (struct history){.scene = scene, .kept = kept};
    history_reset(history);
}

void history_free(history *history) {
    history->objects.count = 0;
    history_reset(history);
    free(history->entries.items);
    free(history->strokes.items);
    free(history->objects.items);
    free(history->changed.items);
    free(history->pictures.items);
}

void history_reset(history *history) {
    while (history->pictures.count > 0)
        free(history->pictures.items[--history->pictures.count].picture);
    history->entries.count = history->strokes.count = history->changed.count = 0;
    history->end = history->stroke_end = history->rays = history->all_rays = 0;
    history->dropped = 0;
    history->in_stroke = false;
    history->stencil = (stencilling){.picture = HISTORY_NONE};
    history->stencil_logged = (whereabouts){.entry = HISTORY_NONE};
    for (uint32_t i = 0; i < history->objects.count; i++) {
        history->objects.items[i] = (whereabouts){.entry = HISTORY_NONE};
        history_note_change(history, i);
    }
}

void history_drop_entries(history *history) {
    history->dropped += history->end;
    history->entries.count = history->end = 0;
}

bool history_reserve(history *history, size_t objects) {
    return array_reserve(&history->objects, objects - history->objects.count) &&
           array_reserve(&history->changed, objects - history->changed.count);
}

void history_note_change(history *history, uint32_t object) {
    if (object == history->objects.count)
        history->objects.items[history->objects.count++] = (whereabouts){.entry = HISTORY_NONE};
    if (!history->objects.items[object].changed)
        history->changed.items[history->changed.count++] = object;
    history->objects.items[object].changed = true;
}

sb_result history_add_picture(history *history, uint32_t number, const uint8_t *png, size_t size, sb_error *error) {
    if (!array_reserve(&history->pictures, 1))
        return error_memory(error);
    numbered_picture *added = &history->pictures.items[history->pictures.count];
    added->number = number;
    sb_result result = stencil_read_picture(png, size, &added->picture, error);
    if (result == SB_OK)
        history->pictures.count++;
    else
        error_prefix(error, "png");
    return result;
}

sb_result history_set_stencil(history *history, const sb_event *event, sb_error *error) {
    size_t after = history->pictures.count;
    while (event->image && after > 0 && history->pictures.items[after - 1].number != event->image)
        after--;
    if (event->image && after == 0)
        return error_set(error, SB_ERROR_NOT_FOUND, "image: no picture has the number %u", event->image);
    history->stencil = event->image ? (stencilling){(uint32_t)after - 1, event->pose, event->width, event->height}
                                    : (stencilling){.picture = HISTORY_NONE};
    history->stencil_logged.changed = true;
    return SB_OK;
}

static void cut_undone(history *history) {
    while (history->entries.count > history->end) {
        const entry *entry = &history->entries.items[--history->entries.count];
        if (entry->kind == ENTRY_STENCIL)
            history->stencil_logged = (whereabouts){entry->previous, true};
        if (entry->kind == ENTRY_PLACE) {
            history->objects.items[entry->placing.object].entry = entry->previous;
            history_note_change(history, entry->placing.object);
        }
    }
    history->strokes.count = history->stroke_end;
}

// There is room for it.
static entry *append(history *history, entry_kind kind, whereabouts *logged) {
    entry *entry = memset(&history->entries.items[history->end], 0, sizeof *entry);
    entry->kind = kind;
    entry->stroke = history->stroke_end - 1;
    if (logged) {
        entry->previous = logged->entry;
        *logged = (whereabouts){.entry = history->end};
    }
    history->entries.count = ++history->end;
    return entry;
}

static void log_changes(history *history) {
    for (size_t i = 0; i < history->changed.count; i++) {
        const object *object = history->scene->objects.items[history->changed.items[i]];
        append(history, ENTRY_PLACE, &history->objects.items[object->info.index])->placing =
            (placing){object->info.index, !object->removed, object->info.pose};
    }
    history->changed.count = 0;
    if (history->stencil_logged.changed)
        append(history, ENTRY_STENCIL, &history->stencil_logged)->stencilling = history->stencil;
}

sb_result history_add_paint(history *history, const sb_event *event, uint32_t cleared, sb_error *error) {
    size_t most = history->changed.count + 2;
    if (history->entries.count + most >= HISTORY_NONE)
        return error_set(error, SB_ERROR_LIMIT, "the painting has reached the limit of %u events", HISTORY_NONE);
    if (!array_reserve(&history->entries, most) || !array_reserve(&history->strokes, 1))
        return error_memory(error);
    cut_undone(history);
    if (history->kept && !history->in_stroke) {
        history->strokes.items[history->stroke_end] = (stroke_start){history->end, history->rays};
        history->strokes.count = ++history->stroke_end;
    }
    history->in_stroke = true;
    log_changes(history);
    if (event->op == SB_OP_CLEAR)
        append(history, ENTRY_CLEAR, NULL)->cleared = cleared;
    else
        append(history, ENTRY_RAY, NULL)->ray = ray_from_event(event, history->rays++);
    history->all_rays = history->rays;
    return SB_OK;
}

static void keep_strokes(history *history, uint32_t count) {
    stroke_start start = count < history->strokes.count
                             ? history->strokes.items[count]
                             : (stroke_start){(uint32_t)history->entries.count, history->all_rays};
    history->stroke_end = count;
    history->end = start.entry;
    history->rays = start.rays;
    history->in_stroke = false;
}

void history_undo(history *history) {
    if (history->stroke_end > 0)
        keep_strokes(history, history->stroke_end - 1);
}

void history_redo(history *history) {
    if (history->stroke_end < history->strokes.count)
        keep_strokes(history, history->stroke_end + 1);
}

uint64_t history_hash(const history *history, uint32_t count) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        const entry *entry = &history->entries.items[i];
        hash = hash_bytes(hash, entry, sizeof *entry);
        if (entry->kind == ENTRY_STENCIL && entry->stencilling.picture != HISTORY_NONE)
            hash = hash_mix(hash, history->pictures.items[entry->stencilling.picture].picture->hash);
    }
    return hash;
}
