// The history's part of a save, written and read. Without history the last four lists are empty. What is marked * is
// not in version 1.
//
//   counts    64 bits each: the rays that are not undone, and the entries that come before the list*
//   pictures  how many of the first have lost their numbers*; a list: the number, the file as a run of bytes. A later
//             one takes the number from an earlier one
//   authors   a list: the id, the count of rays, the flags below, the stencil, a mirror's point and normal*
//   stencils  a list. Each is its picture's place or HISTORY_NONE, its pose, its width and its height
//   strokes   a list: its author's place, or HISTORY_NONE if it can never be switched; 1 if it is undone
//   changes   a list: the object, flags such as OBJECT_BLOCKS, and unless those are 0 the pose, the group*, 64 bits of
//             locks*, and 1 if the bend is that of the object's last change or else 0 and the bend
//   entries   a list: the numbers of entry_record; the ray as an event of events/packet.h in a run of bytes;
//             a run* that is a ray_details or is empty; for a RAY_PAGES, its data as a run
#include "formats/save.h"

#include "base/hash.h"
#include "base/memory.h"
#include "events/packet.h"
#include "events/schema.h"
#include "painting/page_list.h"

// In place of an entry's object: it covered one that has since been freed.
#define OBJECT_GONE (SCENE_NONE - 1)

enum { IN_STROKE = 1, LACKS_UNDOS = 2, LACKS_REDOS = 4, READABLE = 8 };

_Static_assert(OBJECT_PRESENT == 1 && OBJECT_BLOCKS == 2 && OBJECT_TAKES_PAINT == 4, "saves hold these values");

typedef struct entry_record {
    uint32_t stroke, changes, object, stencil, picture, ordinal;
} entry_record;

// What a ray has and its event does not. The last three count only where no shader draws the ray.
typedef struct ray_details {
    uint64_t locks;
    uint32_t flags, ignored_group, seed;
    float amount, radius;
    uint32_t zero;
} ray_details;

// Pictures or stencils, in the order that they are written.
typedef struct shared_list {
    ARRAY(const void *) items;
    hash_table places;
    bool failed;
} shared_list;

// Adds the item if it is new. NULL has the place HISTORY_NONE.
static uint32_t place_in(shared_list *list, const void *item) {
    uint64_t hash = hash_mix(0, (uintptr_t)item);
    hash_search search = hash_table_search(&list->places, hash);
    for (uint32_t place; item && hash_table_next(&search, &place);)
        if (list->items.items[place] == item)
            return place;
    if (item && array_reserve(&list->items, 1) && hash_table_add(&list->places, hash, (uint32_t)list->items.count)) {
        list->items.items[list->items.count] = item;
        return (uint32_t)list->items.count++;
    }
    list->failed |= item != NULL;
    return HISTORY_NONE;
}

typedef struct writer {
    const history *history;
    size_t entries; // that it writes
    const uint32_t *places;
    byte_stream *stream;
    shared_list pictures, stencils;
} writer;

static void write_stencil(writer *writer, const stencil *given) {
    stencil stencil = given ? *given : (struct stencil){0};
    stream_write_number(writer->stream, place_in(&writer->pictures, stencil.picture));
    STREAM_WRITE(writer->stream, stencil.pose);
    STREAM_WRITE(writer->stream, stencil.width);
    STREAM_WRITE(writer->stream, stencil.height);
}

static void list_if_replaced(writer *writer, const picture *picture) {
    if (picture && history_find_picture(writer->history, picture->number) != picture)
        place_in(&writer->pictures, picture);
}

static void write_pictures(writer *writer) {
    const history *history = writer->history;
    for (size_t i = 0; i < writer->entries; i++) {
        const entry *entry = &history->entries.items[i];
        place_in(&writer->stencils, entry->stencil);
        list_if_replaced(writer, entry->ray.kind == RAY_PAGES ? NULL : entry->picture);
        list_if_replaced(writer, entry->stencil ? entry->stencil->picture : NULL);
    }
    for (size_t i = 0; i < history->authors.count; i++)
        list_if_replaced(writer, history->authors.items[i].stencil ? history->authors.items[i].stencil->picture : NULL);
    stream_write_number(writer->stream, (uint32_t)writer->pictures.items.count);
    for (size_t i = 0; i < history->pictures.count; i++)
        place_in(&writer->pictures, history->pictures.items[i]);
    stream_write_number(writer->stream, (uint32_t)writer->pictures.items.count);
    for (size_t i = 0; i < writer->pictures.items.count; i++) {
        const picture *picture = writer->pictures.items.items[i];
        STREAM_WRITE(writer->stream, picture->number);
        stream_write_run(writer->stream, picture->file, picture->size);
    }
}

static void write_authors(writer *writer, bool strokes) {
    const history *history = writer->history;
    stream_write_number(writer->stream, (uint32_t)history->authors.count);
    for (size_t i = 0; i < history->authors.count; i++) {
        const author *author = &history->authors.items[i];
        bool lacks_undos = author->lacks_undos || (!strokes && author->undos > 0);
        bool lacks_redos = author->lacks_redos || (!strokes && author->undos < author->strokes.count);
        STREAM_WRITE(writer->stream, author->id);
        STREAM_WRITE(writer->stream, author->rays);
        stream_write_number(writer->stream, (author->in_stroke ? IN_STROKE : 0u) | (lacks_undos ? LACKS_UNDOS : 0u) |
                                                (lacks_redos ? LACKS_REDOS : 0u) |
                                                (author->mirror.readable ? READABLE : 0u));
        write_stencil(writer, author->stencil);
        STREAM_WRITE(writer->stream, author->mirror.point.raw);
        STREAM_WRITE(writer->stream, author->mirror.normal.raw);
    }
    stream_write_number(writer->stream, (uint32_t)writer->stencils.items.count);
    for (size_t i = 0; i < writer->stencils.items.count; i++)
        write_stencil(writer, writer->stencils.items.items[i]);
}

static bool write_strokes(const history *history, byte_stream *stream) {
    uint32_t *authors = memory_calloc(history->strokes.count + 1, sizeof *authors); // each is 1 more than its place
    if (!authors)
        return false;
    for (uint32_t i = 0; i < history->authors.count; i++)
        for (size_t k = 0; k < history->authors.items[i].strokes.count; k++)
            authors[history->authors.items[i].strokes.items[k]] = i + 1;
    stream_write_number(stream, (uint32_t)history->strokes.count);
    for (size_t i = 0; i < history->strokes.count; i++) {
        stream_write_number(stream, authors[i] - 1);
        stream_write_number(stream, history->strokes.items[i].undone);
    }
    memory_free(authors);
    return true;
}

static void write_change(const writer *writer, const state_change *change) {
    stream_write_number(writer->stream, writer->places[change->object]);
    STREAM_WRITE(writer->stream, change->after.flags);
    if (!change->after.flags)
        return;
    STREAM_WRITE(writer->stream, change->after.pose);
    STREAM_WRITE(writer->stream, change->after.group);
    STREAM_WRITE(writer->stream, change->after.locks);
    stream_write_number(writer->stream, change->after.bend == change->before.bend);
    if (change->after.bend != change->before.bend)
        save_write_bend(writer->stream, change->after.bend);
}

// Where changes were trimmed, the list starts with how the objects stood after them. `added` is how many that takes.
static bool write_changes(const writer *writer, const state_log *log, uint32_t *added) {
    object_state *first = memory_calloc(log->objects.count + 1, sizeof *first);
    if (!first)
        return false;
    for (size_t i = 0; i < log->objects.count; i++)
        first[i] = log->objects.items[i].state;
    for (size_t i = log->changes.count; i-- > 0;)
        first[log->changes.items[i].object] = log->changes.items[i].before;
    for (size_t i = 0; i < log->objects.count; i++)
        *added += first[i].flags != 0;
    stream_write_number(writer->stream, *added + (uint32_t)log->changes.count);
    for (uint32_t i = 0; i < log->objects.count; i++)
        if (first[i].flags)
            write_change(writer, &(state_change){.object = i, .after = first[i]});
    for (size_t i = 0; i < log->changes.count; i++)
        write_change(writer, &log->changes.items[i]);
    memory_free(first);
    return true;
}

static void write_entry(writer *writer, const entry *entry, uint32_t added_changes) {
    const ray *ray = &entry->ray;
    entry_record record = {entry->stroke,
                           entry->changes + added_changes,
                           SCENE_NONE,
                           place_in(&writer->stencils, entry->stencil),
                           place_in(&writer->pictures, ray->kind == RAY_PAGES ? NULL : entry->picture),
                           entry->ray.ordinal};
    if (entry->object != SCENE_NONE) {
        if (entry->generation != HISTORY_NONE &&
            writer->history->states.scene->objects.items[entry->object]->generation == entry->generation)
            record.object = writer->places[entry->object];
        if (record.object == SCENE_NONE && !ray_has_cone(&entry->ray))
            record.object = OBJECT_GONE;
    }
    sb_event event = history_event_of(entry);
    event.name = "";
    event.data = "", event.data_size = 1;
    uint8_t packet[sizeof event];
    STREAM_WRITE(writer->stream, record);
    stream_write_run(writer->stream, packet, packet_write(&event, packet));
    ray_details details = {ray->locks, ray->flags, ray->ignored_group, ray->seed, ray->amount, ray->radius, 0};
    bool has_details = ray->locks || ray->flags || ray->ignored_group || !ray_is_drawn(ray);
    stream_write_run(writer->stream, &details, has_details ? sizeof details : 0);
    if (ray->kind == RAY_PAGES)
        stream_write_run(writer->stream, entry->picture->file, entry->picture->size);
}

bool save_write_history(const history *history, bool entries, const uint32_t *places, byte_stream *stream) {
    static const struct history empty = {0};
    const struct history *past = entries ? history : &empty;
    writer writer = {history, past->entries.count, places, stream, {.failed = false}, {.failed = false}};
    uint64_t before = history->trimmed + history->entries.count - writer.entries;
    uint32_t added_changes = 0;
    STREAM_WRITE(stream, history->rays);
    STREAM_WRITE(stream, before);
    write_pictures(&writer);
    write_authors(&writer, entries);
    bool room = write_strokes(past, stream) && write_changes(&writer, &past->states, &added_changes);
    stream_write_number(stream, (uint32_t)writer.entries);
    for (size_t i = 0; i < writer.entries; i++)
        write_entry(&writer, &past->entries.items[i], added_changes);
    for (shared_list *list = &writer.pictures; list; list = list == &writer.pictures ? &writer.stencils : NULL) {
        room &= !list->failed;
        memory_free(list->items.items);
        hash_table_free(&list->places);
    }
    return room;
}

static sb_result read_picture(save_reader *save, sb_error *error) {
    uint32_t number = stream_read_number(&save->stream);
    byte_run file = save_take_run(save);
    picture *made;
    if (!array_reserve(&save->pictures, 1))
        return error_memory(error);
    sb_result result =
        number && file.size ? picture_create(number, file.bytes, file.size, &made, NULL) : SB_ERROR_FORMAT;
    if (result != SB_OK)
        return result == SB_ERROR_MEMORY ? error_memory(error) : save_damaged(error);
    save->pictures.items[save->pictures.count++] = made;
    return save->pictures.count <= save->unnumbered_pictures ||
                   history_add_picture(&save->saved.history, picture_retain(made))
               ? SB_OK
               : error_memory(error);
}

static sb_result read_stencil(save_reader *save, stencil **made, sb_error *error) {
    sb_event event = sb_make_event(SB_OP_STENCIL);
    uint32_t picture = stream_read_number(&save->stream);
    STREAM_READ(&save->stream, event.pose);
    STREAM_READ(&save->stream, event.width);
    STREAM_READ(&save->stream, event.height);
    event.image = 1;
    if (picture == HISTORY_NONE)
        return SB_OK;
    if (picture >= save->pictures.count || schema_check(&event, NULL) != SB_OK)
        return save_damaged(error);
    *made = stencil_create(save->pictures.items[picture], event.pose, event.width, event.height);
    return *made ? SB_OK : error_memory(error);
}

static bool is_unit(vec3s vector) {
    return fabsf(glms_vec3_norm2(vector) - 1) < 1e-5f;
}

// A version 1 save without history does not tell what could be undone or redone, so both are taken to be lost.
static sb_result read_author(save_reader *save, sb_error *error) {
    history *history = &save->saved.history;
    uint32_t id = stream_read_number(&save->stream);
    author *author;
    if (history_find_author(history, id) || history->authors.count == SB_MAX_AUTHORS)
        return save_damaged(error);
    TRY(history_need_author(history, id, &author, error));
    author->rays = stream_read_number(&save->stream);
    uint32_t flags =
        stream_read_number(&save->stream) | (save->version == 1 && !save->has_history ? LACKS_UNDOS | LACKS_REDOS : 0u);
    author->in_stroke = flags & IN_STROKE;
    author->lacks_undos = flags & LACKS_UNDOS;
    author->lacks_redos = flags & LACKS_REDOS;
    TRY(read_stencil(save, &author->stencil, error));
    mirror *mirror = &author->mirror;
    mirror->readable = flags & READABLE;
    if (save->version > 1 && STREAM_READ(&save->stream, mirror->point.raw))
        STREAM_READ(&save->stream, mirror->normal.raw);
    sb_pose place = {.position = v3_out(mirror->point), .rotation.w = 1};
    return schema_check_pose(place, NULL) == SB_OK && (glms_vec3_norm2(mirror->normal) == 0 || is_unit(mirror->normal))
               ? SB_OK
               : save_damaged(error);
}

static sb_result read_listed_stencil(save_reader *save, sb_error *error) {
    if (!array_push(&save->stencils, NULL))
        return error_memory(error);
    TRY(read_stencil(save, &save->stencils.items[save->stencils.count - 1], error));
    return save->stencils.items[save->stencils.count - 1] ? SB_OK : save_damaged(error);
}

static sb_result read_stroke(save_reader *save, sb_error *error) {
    history *history = &save->saved.history;
    uint32_t place = stream_read_number(&save->stream);
    bool undone = stream_read_number(&save->stream);
    author *author = place < history->authors.count ? &history->authors.items[place] : NULL;
    if (!save->has_history || (author && (undone ? author->in_stroke : author->undos < author->strokes.count)))
        return save_damaged(error);
    if (author && !array_push(&author->strokes, (uint32_t)history->strokes.count))
        return error_memory(error);
    if (author)
        author->undos += !undone;
    return array_push(&history->strokes, (stroke){.undone = undone}) ? SB_OK : error_memory(error);
}

static sb_result read_change(save_reader *save, sb_error *error) {
    byte_stream *stream = &save->stream;
    saved_painting *saved = &save->saved;
    state_change made = {.object = stream_read_number(stream)};
    object_state *after = &made.after;
    after->flags = stream_read_number(stream);
    if (made.object >= saved->objects.count || after->flags >= 2 * OBJECT_TAKES_PAINT ||
        (after->flags && !(after->flags & OBJECT_PRESENT && STREAM_READ(stream, after->pose) &&
                           schema_check_pose(after->pose, NULL) == SB_OK)))
        return save_damaged(error);
    if (after->flags && save->version > 1 && STREAM_READ(stream, after->group))
        STREAM_READ(stream, after->locks);
    if (!array_reserve(&saved->changes, 1))
        return error_memory(error);
    object_record *record = &save->records.items[made.object];
    if (after->flags && stream_read_number(stream))
        after->bend = bend_retain(record->logged_bend);
    else if (after->flags)
        TRY(save_make_bend(save, save_take_run(save), saved->objects.items[made.object].shape, &after->bend, error));
    record->logged_bend = after->bend;
    saved->changes.items[saved->changes.count++] = made;
    return SB_OK;
}

// The axis is a unit vector already, and making it one again could change its last bit.
static bool read_ray(save_reader *save, uint32_t ordinal, entry *made) {
    byte_run packet = save_take_run(save);
    size_t used;
    sb_event event;
    if (packet_read(packet.bytes, packet.size, &event, &used, NULL) != SB_OK || used != packet.size ||
        !(schema_lays_paint(event.op) || event.op == SB_OP_LAYER) || event.splat_size != 0 ||
        schema_check(&event, NULL) != SB_OK)
        return false;
    made->layer = event.layer;
    made->ray = ray_from_event(&event, ordinal);
    if (ray_has_cone(&made->ray) && is_unit(v3_in(event.dir)))
        made->ray.axis = v3_in(event.dir);
    return true;
}

static bool read_details(save_reader *save, ray *ray) {
    byte_run run = save->version > 1 ? save_take_run(save) : (byte_run){0};
    ray_details details;
    if (run.size != sizeof details)
        return run.size == 0 && (ray_is_drawn(ray) || ray->kind == RAY_CLEAR);
    memcpy(&details, run.bytes, sizeof details);
    if (details.flags > RAY_ALL_FLAGS || (details.flags ^ ray->flags) & RAY_ONE_LAYER)
        return false;
    ray->locks = details.locks, ray->flags = details.flags, ray->ignored_group = details.ignored_group;
    if (ray->kind != RAY_MERGE && ray->kind != RAY_LAYER)
        return true;
    ray->amount = details.amount, ray->radius = details.radius;
    ray->seed = ray->kind == RAY_LAYER ? details.seed : ray->seed;
    uint32_t setting = ray->kind == RAY_MERGE || ray->seed == LAYER_SETTINGS ? LAYER_OPACITY : ray->seed;
    return layer_setting_is_good(setting, ray->amount) && layer_setting_is_good(setting, ray->radius);
}

static bool is_good_entry(const save_reader *save, const entry_record *record, const ray *ray) {
    const history *history = &save->saved.history;
    bool good_object = record->object == SCENE_NONE
                           ? ray_has_cone(ray) || !(ray_is_drawn(ray) || ray->kind == RAY_PAGES)
                       : record->object == OBJECT_GONE ? !ray_has_cone(ray)
                                                       : record->object < save->saved.objects.count;
    bool good_picture = ray->kind == RAY_DECAL || ray->kind == RAY_PICTURE ? record->picture < save->pictures.count
                                                                           : record->picture == HISTORY_NONE;
    uint32_t least_changes = history->entries.count ? history->entries.items[history->entries.count - 1].changes : 0;
    return save->has_history && good_object && good_picture && record->changes >= least_changes &&
           record->changes <= save->saved.changes.count &&
           (record->stroke == HISTORY_NONE || record->stroke < history->strokes.count) &&
           (record->stencil == HISTORY_NONE || record->stencil < save->stencils.count);
}

static sb_result read_entry(save_reader *save, sb_error *error) {
    entry_record record = {0};
    STREAM_READ(&save->stream, record);
    entry made = {.stroke = record.stroke, .changes = record.changes, .object = record.object};
    if (!read_ray(save, record.ordinal, &made) || !read_details(save, &made.ray) ||
        !is_good_entry(save, &record, &made.ray))
        return save_damaged(error);
    if (made.object == OBJECT_GONE)
        made.object = 0, made.generation = HISTORY_NONE;
    made.stencil = record.stencil == HISTORY_NONE ? NULL : save->stencils.items[record.stencil];
    made.picture = record.picture == HISTORY_NONE ? NULL : save->pictures.items[record.picture];
    if (made.ray.kind != RAY_PAGES)
        return history_push(&save->saved.history, made) ? SB_OK : error_memory(error);
    byte_run data = save_take_run(save);
    if (made.generation != HISTORY_NONE) {
        const object_record *saved = &save->records.items[made.object];
        if (!page_list_is_whole(data.bytes, data.size, (int)saved->width, (int)saved->height))
            return save_damaged(error);
    }
    bool room = (made.picture = picture_hold(data.size ? data.bytes : (const uint8_t *)"", data.size)) &&
                history_push(&save->saved.history, made);
    picture_release(made.picture);
    return room ? SB_OK : error_memory(error);
}

// Each of an author's strokes has entries, and starts after the one before it.
sb_result save_read_history(save_reader *save, sb_error *error) {
    static save_item_reader *const lists[] = {read_picture, read_author, read_listed_stencil,
                                              read_stroke,  read_change, read_entry};
    history *history = &save->saved.history;
    STREAM_READ(&save->stream, history->rays);
    if (save->version > 1 && STREAM_READ(&save->stream, history->trimmed) && history->trimmed > INT64_MAX)
        return save_damaged(error);
    save->unnumbered_pictures = save->version > 1 ? stream_read_number(&save->stream) : 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        TRY(save_read_list(save, lists[i], error));
    for (const author *author = history->authors.items; author < history->authors.items + history->authors.count;
         author++)
        for (uint32_t i = 0, first = 0; i < author->strokes.count; i++) {
            const stroke *stroke = &history->strokes.items[author->strokes.items[i]];
            if (stroke->end == 0 || stroke->first < first)
                return save_damaged(error);
            first = stroke->first;
        }
    return SB_OK;
}
