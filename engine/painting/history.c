#include "painting/history.h"

#include "base/hash.h"
#include "base/memory.h"

#include <spraybake/render.h>

static void release_entries(history *history, size_t count) {
    for (size_t i = 0; i < count; i++) {
        stencil_release(history->entries.items[i].stencil);
        picture_release(history->entries.items[i].picture);
    }
}

void history_clear(history *history) {
    release_entries(history, history->entries.count);
    for (size_t i = 0; i < history->pictures.count; i++)
        picture_release(history->pictures.items[i]);
    for (size_t i = 0; i < history->authors.count; i++) {
        stencil_release(history->authors.items[i].stencil);
        stencil_release(history->authors.items[i].twin_stencil);
        memory_free(history->authors.items[i].strokes.items);
    }
    hash_table_free(&history->author_ids);
    hash_table_free(&history->picture_numbers);
    memory_free(history->entries.items);
    memory_free(history->strokes.items);
    memory_free(history->switched.items);
    memory_free(history->erasures.items);
    memory_free(history->authors.items);
    memory_free(history->pictures.items);
    *history = (struct history){.depth = history->depth, .states = history->states, .revision = history->revision + 1};
}

author *history_find_author(const history *history, uint32_t id) {
    hash_search search = hash_table_search(&history->author_ids, hash_mix(0, id));
    for (uint32_t index; hash_table_next(&search, &index);)
        if (history->authors.items[index].id == id)
            return &history->authors.items[index];
    return NULL;
}

sb_result history_need_author(history *history, uint32_t id, author **found, sb_error *error) {
    if ((*found = history_find_author(history, id)))
        return SB_OK;
    if (history->authors.count == SB_MAX_AUTHORS)
        return error_set(error, SB_ERROR_LIMIT, "author: the painting has reached the limit of %d authors",
                         SB_MAX_AUTHORS);
    if (!array_reserve(&history->authors, 1) ||
        !hash_table_add(&history->author_ids, hash_mix(0, id), (uint32_t)history->authors.count))
        return error_memory(error);
    *found = &history->authors.items[history->authors.count++];
    **found = (author){.id = id};
    return SB_OK;
}

static picture **find_picture(const history *history, uint32_t number) {
    hash_search search = hash_table_search(&history->picture_numbers, hash_mix(0, number));
    for (uint32_t index; hash_table_next(&search, &index);)
        if (history->pictures.items[index]->number == number)
            return &history->pictures.items[index];
    return NULL;
}

picture *history_find_picture(const history *history, uint32_t number) {
    picture **place = find_picture(history, number);
    return place ? *place : NULL;
}

bool history_add_picture(history *history, picture *added) {
    picture **earlier = find_picture(history, added->number);
    if (earlier) {
        picture_release(*earlier);
        *earlier = added;
        return true;
    }
    bool room =
        array_reserve(&history->pictures, 1) &&
        hash_table_add(&history->picture_numbers, hash_mix(0, added->number), (uint32_t)history->pictures.count);
    if (room)
        history->pictures.items[history->pictures.count++] = added;
    else
        picture_release(added);
    return room;
}

sb_result history_need_picture(const history *history, uint32_t number, picture **found, sb_error *error) {
    *found = history_find_picture(history, number);
    return *found ? SB_OK : error_set(error, SB_ERROR_NOT_FOUND, "image: no picture has the number %u", number);
}

// The last picture takes its place in the list.
sb_result history_remove_picture(history *history, uint32_t number, sb_error *error) {
    picture *removed;
    TRY(history_need_picture(history, number, &removed, error));
    uint32_t place = (uint32_t)(find_picture(history, number) - history->pictures.items);
    uint32_t last = (uint32_t)--history->pictures.count;
    hash_table_remove(&history->picture_numbers, hash_mix(0, number), place);
    if (place != last) {
        const picture *moved = history->pictures.items[place] = history->pictures.items[last];
        hash_table_remove(&history->picture_numbers, hash_mix(0, moved->number), last);
        hash_table_add(&history->picture_numbers, hash_mix(0, moved->number), place);
    }
    picture_release(removed);
    return SB_OK;
}

static void drop_twin_stencil(author *author) {
    stencil_release(author->twin_stencil);
    author->twin_stencil = NULL;
}

sb_result history_set_mirror(history *history, const sb_event *event, sb_error *error) {
    author *author;
    TRY(history_need_author(history, event->author, &author, error));
    author->mirror = (mirror){v3_in(event->from), v3_unit(v3_in(event->dir)), event->readable == SB_ON};
    drop_twin_stencil(author);
    return SB_OK;
}

sb_result history_set_stencil(history *history, const sb_event *event, sb_error *error) {
    picture *picture = NULL;
    author *author;
    if (event->image)
        TRY(history_need_picture(history, event->image, &picture, error));
    TRY(history_need_author(history, event->author, &author, error));
    stencil *made = picture ? stencil_create(picture, event->pose, event->width, event->height) : NULL;
    if (picture && !made)
        return error_memory(error);
    stencil_release(author->stencil);
    author->stencil = made;
    drop_twin_stencil(author);
    return SB_OK;
}

// Once the next stroke to redo has expired, the later ones cannot be reached.
void history_expire(author *author, size_t kept) {
    if (author->strokes.count <= kept)
        return;
    size_t expired = author->strokes.count - kept;
    author->lacks_undos |= author->undos > 0;
    author->lacks_redos |= expired > author->undos;
    author->strokes.count = expired > author->undos ? 0 : kept;
    author->undos = expired > author->undos ? 0 : author->undos - (uint32_t)expired;
    memmove(author->strokes.items, author->strokes.items + expired, author->strokes.count * sizeof(uint32_t));
}

// Without this, one author who has left would keep every later entry from being trimmed.
static void expire_old_strokes(history *history) {
    for (author *author = history->authors.items; author < history->authors.items + history->authors.count; author++) {
        size_t old = 0;
        while (old < author->strokes.count &&
               history->entries.count - history->strokes.items[author->strokes.items[old]].first > SB_MAX_UNDO_RAYS)
            old++;
        history_expire(author, author->strokes.count - old);
    }
}

// New paint drops what the author could have redone. There is room for a stroke.
static void start_stroke(history *history, author *author) {
    author->in_stroke = true;
    author->lacks_redos = false;
    author->lacks_undos |= history->depth == 0;
    if (history->depth == 0)
        return;
    author->strokes.items[author->undos++] = (uint32_t)history->strokes.count;
    author->strokes.count = author->undos;
    history->strokes.items[history->strokes.count++] = (stroke){0};
    history_expire(author, history->depth);
}

bool history_push(history *history, entry entry) {
    uint32_t index = (uint32_t)history->entries.count;
    bool erasure = entry.ray.kind == RAY_CLEAR || entry.ray.kind == RAY_FADE || entry.ray.kind == RAY_MERGE;
    if (!array_reserve(&history->entries, 1) || (erasure && !array_push(&history->erasures, index)))
        return false;
    stencil_retain(entry.stencil);
    picture_retain(entry.picture);
    history->entries.items[history->entries.count++] = entry;
    if (entry.stroke != HISTORY_NONE) {
        stroke *stroke = &history->strokes.items[entry.stroke];
        stroke->first = stroke->end == 0 ? index : stroke->first;
        stroke->end = index + 1;
        stroke->rays += ray_is_drawn(&entry.ray);
        stroke->has_others |= !ray_has_cone(&entry.ray);
    }
    return true;
}

sb_result history_begin_paint(history *history, uint32_t id, size_t count, author **found, sb_error *error) {
    if (history->entries.count + count >= HISTORY_NONE)
        return error_set(error, SB_ERROR_LIMIT, "the painting has reached the limit of %u events", HISTORY_NONE);
    TRY(history_need_author(history, id, found, error));
    if (!array_reserve(&history->entries, count) || !array_reserve(&history->erasures, count) ||
        !array_reserve(&history->strokes, 1) || !array_reserve(&(*found)->strokes, 1))
        return error_memory(error);
    if (!(*found)->in_stroke)
        start_stroke(history, *found);
    return SB_OK;
}

// A ray's ordinal counts its own author's rays alone, so another author's paint changes no byte of it, wherever that
// comes in the order.
void history_add(history *history, author *author, entry entry) {
    bool drawn = ray_is_drawn(&entry.ray);
    entry.stroke = author->undos > 0 ? author->strokes.items[author->undos - 1] : HISTORY_NONE;
    entry.changes = (uint32_t)history->states.changes.count;
    entry.ray.ordinal = drawn ? author->rays + 37 * author->id : 0;
    history_push(history, entry);
    author->rays += drawn;
    history->rays += drawn;
    if (history->depth != HISTORY_UNLIMITED && (history->trimmed + history->entries.count) % HISTORY_RUN == 0)
        expire_old_strokes(history);
}

stroke *history_find_switch(const history *history, uint32_t id, bool undo) {
    const author *author = history_find_author(history, id);
    bool has_one = author && author->undos != (undo ? 0 : author->strokes.count);
    return has_one ? &history->strokes.items[author->strokes.items[author->undos - undo]] : NULL;
}

sb_result history_switch(history *history, uint32_t id, bool undo, sb_error *error) {
    author *author = history_find_author(history, id);
    if (!author)
        return SB_OK;
    if (author->undos == (undo ? 0 : author->strokes.count))
        return !(undo ? author->lacks_undos : author->lacks_redos)
                   ? SB_OK
                   : error_set(error, SB_ERROR_HISTORY, "this world has not kept the stroke that author %u would %s",
                               id, undo ? "undo" : "redo");
    uint32_t index = author->strokes.items[author->undos - undo];
    if (!array_push(&history->switched, index))
        return error_memory(error);
    stroke *stroke = &history->strokes.items[index];
    int64_t step = undo ? -1 : 1;
    stroke->undone = undo;
    author->undos += (uint32_t)step;
    author->rays += (uint32_t)(step * stroke->rays);
    history->rays += (uint64_t)(step * stroke->rays);
    author->in_stroke = false;
    history->revision++;
    return SB_OK;
}

bool history_reorder(history *history, const reordering *order) {
    size_t count = order->places.count;
    entry *entries = history->entries.items, *copies = memory_alloc((count + 1) * sizeof *copies);
    if (!copies)
        return false;
    for (size_t i = 0; i < count; i++) {
        copies[i] = entries[order->first + i];
        stroke *stroke = &history->strokes.items[copies[i].stroke];
        stroke->first = stroke->first < order->first ? stroke->first : HISTORY_NONE;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t place = order->places.items[i];
        stroke *stroke = &history->strokes.items[copies[i].stroke];
        entries[place] = copies[i];
        stroke->first = stroke->first == HISTORY_NONE ? place : stroke->first;
        stroke->end = place + 1;
    }
    for (size_t i = history->erasures.count; i-- > 0 && history->erasures.items[i] >= order->first;)
        history->erasures.items[i] = reordering_place(order, history->erasures.items[i]);
    history->revision++;
    memory_free(copies);
    return true;
}

// With strokes, live mode's rays are kept too, and a cut waits until it is worth moving the entries that stay.
history_cut history_find_cut(const history *history, uint32_t baked) {
    size_t count = history->entries.count, cut = baked;
    if (history->depth == HISTORY_UNLIMITED || (history->depth > 0 && count < HISTORY_RUN + SB_LIVE_RAYS))
        return (history_cut){0};
    if (history->depth > 0) {
        cut = cut < count - SB_LIVE_RAYS ? cut : count - SB_LIVE_RAYS;
        for (size_t i = 0; i < history->authors.count && cut >= HISTORY_RUN; i++) {
            const author *author = &history->authors.items[i];
            if (author->strokes.count > 0 && history->strokes.items[author->strokes.items[0]].first < cut)
                cut = history->strokes.items[author->strokes.items[0]].first;
        }
        cut -= cut % HISTORY_RUN;
    }
    if (cut < count / 4)
        return (history_cut){0};
    history_cut found = {(uint32_t)cut, 0,
                         cut < count ? history->entries.items[cut].changes : (uint32_t)history->states.changes.count};
    while (found.strokes < history->strokes.count && history->strokes.items[found.strokes].end <= cut)
        found.strokes++;
    return found;
}

static uint32_t after_cut(uint32_t index, uint32_t cut) {
    return index > cut ? index - cut : 0;
}

void history_trim(history *history, history_cut cut) {
    uint32_t hashed = cut.entries > 0 ? history->entries.items[cut.entries - 1].changes : 0;
    history->trimmed_hash = history_hash(history, cut.entries);
    history->changes_hash = cut.entries > 0 ? 0 : history->changes_hash;
    while (hashed < cut.changes)
        history->changes_hash += state_log_hash(&history->states, hashed++);
    history->trimmed += cut.entries;
    release_entries(history, cut.entries);
    state_log_trim(&history->states, cut.changes);
    array_drop_first(&history->entries, cut.entries);
    array_drop_first(&history->strokes, cut.strokes);
    size_t erasures = 0;
    for (size_t i = 0; i < history->erasures.count; i++)
        if (history->erasures.items[i] >= cut.entries)
            history->erasures.items[erasures++] = history->erasures.items[i] - cut.entries;
    history->erasures.count = erasures;
    for (size_t i = 0; i < history->entries.count; i++) {
        entry *entry = &history->entries.items[i];
        entry->changes -= cut.changes;
        entry->stroke -= entry->stroke == HISTORY_NONE ? 0 : cut.strokes;
    }
    for (size_t i = 0; i < history->strokes.count; i++) {
        stroke *stroke = &history->strokes.items[i];
        stroke->first = after_cut(stroke->first, cut.entries);
        stroke->end = after_cut(stroke->end, cut.entries);
    }
    for (size_t i = 0; i < history->authors.count && cut.strokes > 0; i++)
        for (size_t k = 0; k < history->authors.items[i].strokes.count; k++)
            history->authors.items[i].strokes.items[k] -= cut.strokes;
}

sb_event history_event_of(const entry *entry) {
    sb_event event = ray_to_event(&entry->ray);
    event.layer = entry->layer;
    return event;
}

// Places in the state log are left out, since they depend on when entries were trimmed.
uint64_t history_hash(const history *history, uint32_t count) {
    uint64_t hash = history->trimmed_hash + (count > 0 ? history->changes_hash : 0);
    for (uint32_t i = 0, change = 0; i < count; i++) {
        const entry *entry = &history->entries.items[i];
        const stencil *stencil = entry->stencil;
        for (; change < entry->changes; change++)
            hash += state_log_hash(&history->states, change);
        hash = hash_bytes(hash_mix(hash, history_is_undone(history, i)), &entry->ray, sizeof entry->ray);
        hash = hash_mix(hash_mix(hash, (uint64_t)entry->stroke << 32 | entry->layer), entry->object);
        hash = hash_mix(hash, entry->picture ? entry->picture->hash : 0);
        if (stencil) {
            hash = hash_bytes(hash_mix(hash, stencil->picture->hash), &stencil->pose, sizeof stencil->pose);
            hash = hash_bytes(hash, (const float[]){stencil->width, stencil->height}, 2 * sizeof(float));
        }
    }
    return hash;
}
