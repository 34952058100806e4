#include "painting/history.h"

#include "base/hash.h"
#include "base/memory.h"

void history_start(history *history, const scene *scene, bool kept) {
    *history = (struct history){.kept = kept, .states.scene = scene};
}

static void forget_events(history *history) {
    while (history->pictures.count > 0)
        memory_free(history->pictures.items[--history->pictures.count].picture);
    history->entries.count = history->strokes.count = history->switched.count = history->wipes.count = 0;
    history->authors.count = history->stencils.count = 0;
    hash_table_clear(&history->author_ids);
    hash_table_clear(&history->picture_numbers);
    history->rays = history->dropped = history->dropped_hash = 0;
    history->revision++;
}

void history_free(history *history) {
    forget_events(history);
    state_log_free(&history->states);
    hash_table_free(&history->author_ids);
    hash_table_free(&history->picture_numbers);
    memory_free(history->entries.items);
    memory_free(history->strokes.items);
    memory_free(history->switched.items);
    memory_free(history->wipes.items);
    memory_free(history->authors.items);
    memory_free(history->stencils.items);
    memory_free(history->pictures.items);
}

void history_reset(history *history) {
    forget_events(history);
    state_log_reset(&history->states);
}

static uint32_t find_picture(const history *history, uint32_t number) {
    hash_search search = hash_table_search(&history->picture_numbers, hash_mix(0, number));
    for (uint32_t index; hash_table_next(&search, &index);)
        if (history->pictures.items[index].number == number)
            return index;
    return HISTORY_NONE;
}

// A replaced picture stays while an author holds it up.
static void drop_replaced_pictures(history *history) {
    numbered_picture *pictures = history->pictures.items;
    author *authors = history->authors.items;
    uint32_t count = (uint32_t)history->pictures.count, kept = 0;
    for (uint32_t i = 0; i < count; i++)
        pictures[i].new_place = pictures[i].replaced ? HISTORY_NONE : 0;
    for (size_t i = 0; i < history->authors.count; i++)
        if (authors[i].stencil.picture < count)
            pictures[authors[i].stencil.picture].new_place = 0;
    for (uint32_t i = 0; i < count; i++)
        if (pictures[i].new_place != HISTORY_NONE)
            pictures[i].new_place = kept++;
    for (size_t i = 0; i < history->authors.count; i++)
        if (authors[i].stencil.picture < count)
            authors[i].stencil.picture = pictures[authors[i].stencil.picture].new_place;
    hash_table_clear(&history->picture_numbers);
    for (uint32_t i = 0; i < count; i++) {
        numbered_picture picture = pictures[i];
        if (picture.new_place == HISTORY_NONE)
            memory_free(picture.picture);
        else
            pictures[picture.new_place] = picture;
        if (!picture.replaced)
            hash_table_add(&history->picture_numbers, hash_mix(0, picture.number), picture.new_place);
    }
    history->pictures.count = kept;
}

void history_drop_entries(history *history) {
    history->dropped_hash = history_hash(history, (uint32_t)history->entries.count);
    history->dropped += history->entries.count;
    history->entries.count = history->wipes.count = history->stencils.count = 0;
    state_log_drop_changes(&history->states);
    if (history->pictures.count > history->picture_numbers.count)
        drop_replaced_pictures(history);
}

static author *find_author(const history *history, uint32_t id) {
    hash_search search = hash_table_search(&history->author_ids, hash_mix(0, id));
    for (uint32_t index; hash_table_next(&search, &index);)
        if (history->authors.items[index].id == id)
            return &history->authors.items[index];
    return NULL;
}

const author *history_find_author(const history *history, uint32_t id) {
    return find_author(history, id);
}

static sb_result need_author(history *history, uint32_t id, author **found, sb_error *error) {
    if ((*found = find_author(history, id)))
        return SB_OK;
    if (history->authors.count == SB_MAX_AUTHORS)
        return error_set(error, SB_ERROR_LIMIT, "author: the painting has reached the limit of %d authors",
                         SB_MAX_AUTHORS);
    if (!array_reserve(&history->authors, 1) ||
        !hash_table_add(&history->author_ids, hash_mix(0, id), (uint32_t)history->authors.count))
        return error_memory(error);
    *found = &history->authors.items[history->authors.count++];
    **found = (author){id, HISTORY_NONE, HISTORY_NONE, .stencil.picture = HISTORY_NONE, .logged_stencil = HISTORY_NONE};
    return SB_OK;
}

sb_result history_add_picture(history *history, uint32_t number, const uint8_t *file, size_t size, sb_error *error) {
    if (!array_reserve(&history->pictures, 1) || !hash_table_reserve(&history->picture_numbers, 1))
        return error_memory(error);
    numbered_picture added = {.number = number};
    sb_result result = picture_read(file, size, &added.picture, error);
    if (result != SB_OK) {
        error_prefix(error, "png");
        return result;
    }
    uint32_t earlier = find_picture(history, number);
    if (earlier != HISTORY_NONE) {
        history->pictures.items[earlier].replaced = true;
        hash_table_remove(&history->picture_numbers, hash_mix(0, number), earlier);
    }
    hash_table_add(&history->picture_numbers, hash_mix(0, number), (uint32_t)history->pictures.count);
    history->pictures.items[history->pictures.count++] = added;
    return SB_OK;
}

static sb_result need_picture(const history *history, uint32_t number, uint32_t *index, sb_error *error) {
    *index = find_picture(history, number);
    return *index != HISTORY_NONE ? SB_OK
                                  : error_set(error, SB_ERROR_NOT_FOUND, "image: no picture has the number %u", number);
}

sb_result history_set_stencil(history *history, const sb_event *event, sb_error *error) {
    stencil_state stencil = {.picture = HISTORY_NONE};
    if (event->image) {
        stencil = (stencil_state){0, event->pose, event->width, event->height};
        TRY(need_picture(history, event->image, &stencil.picture, error));
    }
    author *author;
    TRY(need_author(history, event->author, &author, error));
    author->stencil = stencil;
    author->logged_stencil = HISTORY_NONE;
    return SB_OK;
}

void history_end_stroke(history *history, uint32_t id) {
    author *author = find_author(history, id);
    if (author)
        author->in_stroke = false;
}

// New paint drops what the author could have redone. There is room for a stroke.
static void continue_stroke(history *history, author *author) {
    uint32_t entry = (uint32_t)history->entries.count;
    if (!author->in_stroke) {
        history->strokes.items[history->strokes.count] = (stroke){entry, entry, 0, author->last, HISTORY_NONE, false};
        author->last = (uint32_t)history->strokes.count++;
        author->next = HISTORY_NONE;
        author->undos++;
        author->redos = 0;
        author->in_stroke = true;
    }
    history->strokes.items[author->last].end = entry + 1;
}

// A ray's ordinal counts its own author's rays alone, so undoing one author's stroke changes no byte of another's.
sb_result history_add_paint(history *history, const sb_event *event, const object *object, sb_error *error) {
    if (history->entries.count + 1 >= HISTORY_NONE)
        return error_set(error, SB_ERROR_LIMIT, "the painting has reached the limit of %u events", HISTORY_NONE);
    entry made = {.changes = (uint32_t)history->states.changes.count,
                  .layer = event->op == SB_OP_CLEAR ? 0 : event->layer,
                  .object = object ? object->info.index : SCENE_NONE,
                  .generation = object ? object->generation : 0,
                  .picture = HISTORY_NONE};
    if (event->op == SB_OP_DECAL || event->op == SB_OP_PICTURE)
        TRY(need_picture(history, event->image, &made.picture, error));
    if (!array_reserve(&history->entries, 1) || !array_reserve(&history->strokes, 1) ||
        !array_reserve(&history->wipes, 1) || !array_reserve(&history->stencils, 1))
        return error_memory(error);
    author *author;
    TRY(need_author(history, event->author, &author, error));
    if (history->kept)
        continue_stroke(history, author);
    if (author->stencil.picture != HISTORY_NONE &&
        (author->logged_stencil == HISTORY_NONE || author->logged_after != history->dropped)) {
        author->logged_after = history->dropped;
        author->logged_stencil = (uint32_t)history->stencils.count;
        history->stencils.items[history->stencils.count++] = author->stencil;
    }
    made.stroke = author->last;
    made.stencil = author->logged_stencil;
    made.ray =
        event->op == SB_OP_CLEAR ? (ray){.kind = ENTRY_CLEAR} : ray_from_event(event, author->rays + 37 * author->id);
    if (made.ray.kind == ENTRY_CLEAR || made.ray.kind == RAY_FADE)
        history->wipes.items[history->wipes.count++] = (uint32_t)history->entries.count;
    history->entries.items[history->entries.count++] = made;
    uint32_t rays = made.ray.kind != ENTRY_CLEAR;
    author->rays += rays;
    history->rays += rays;
    if (history->kept)
        history->strokes.items[author->last].rays += rays;
    return SB_OK;
}

static bool switch_stroke(history *history, author *author, uint32_t index) {
    if (!array_push(&history->switched, index))
        return false;
    stroke *stroke = &history->strokes.items[index];
    stroke->undone = !stroke->undone;
    int step = stroke->undone ? -1 : 1;
    author->undos += (uint32_t)step;
    author->redos -= (uint32_t)step;
    author->rays += (uint32_t)step * stroke->rays;
    history->rays += (uint64_t)(step * (int64_t)stroke->rays);
    if (stroke->undone)
        stroke->above = author->next;
    author->last = stroke->undone ? stroke->below : index;
    author->next = stroke->undone ? index : stroke->above;
    author->in_stroke = false;
    history->revision++;
    return true;
}

bool history_undo(history *history, uint32_t id) {
    author *author = find_author(history, id);
    return !author || author->last == HISTORY_NONE || switch_stroke(history, author, author->last);
}

bool history_redo(history *history, uint32_t id) {
    author *author = find_author(history, id);
    return !author || author->next == HISTORY_NONE || switch_stroke(history, author, author->next);
}

paint_task history_task(const history *history, uint32_t index) {
    const entry *entry = &history->entries.items[index];
    paint_task task = {.ray = entry->ray, .layer = entry->layer, .object = entry->object};
    if (entry->stencil != HISTORY_NONE) {
        const stencil_state *up = &history->stencils.items[entry->stencil];
        task.stencil =
            (stencil){history->pictures.items[up->picture].picture, pose_in(up->pose), up->width, up->height};
    }
    if (entry->picture != HISTORY_NONE)
        task.picture = history->pictures.items[entry->picture].picture;
    return task;
}

// Places in the history's lists are left out, since they depend on when entries were dropped.
uint64_t history_hash(const history *history, uint32_t count) {
    uint64_t hash = history->dropped_hash;
    for (uint32_t i = 0, change = 0; i < count; i++) {
        const entry *entry = &history->entries.items[i];
        for (; change < entry->changes; change++)
            hash += state_log_hash(&history->states, change);
        hash = hash_bytes(hash_mix(hash, history_is_undone(history, i)), &entry->ray, sizeof entry->ray);
        hash = hash_mix(hash_mix(hash, (uint64_t)entry->stroke << 32 | entry->layer), entry->object);
        if (entry->picture != HISTORY_NONE)
            hash = hash_mix(hash, history->pictures.items[entry->picture].picture->hash);
        if (entry->stencil != HISTORY_NONE) {
            stencil_state up = history->stencils.items[entry->stencil];
            hash = hash_mix(hash, history->pictures.items[up.picture].picture->hash);
            up.picture = 0;
            hash = hash_bytes(hash, &up, sizeof up);
        }
    }
    return hash;
}
