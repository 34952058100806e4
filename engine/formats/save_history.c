// The history's part of a save, written and read. Without history the last four lists are empty.
//
//   rays      64 bits: how many are not undone
//   pictures  a list: the number, the file as a run of bytes
//   authors   a list: the id, the count of rays, 1 if a stroke is open, the stencil
//   stencils  a list. Each is its picture's place or HISTORY_NONE, its pose, its width and its height
//   strokes   a list: its author's place, or HISTORY_NONE if it can never be redone; 1 if it is undone
//   changes   a list: the object, flags such as OBJECT_BLOCKS, and unless those are 0 the pose, and 1 if the bend is
//             that of the object's last change or else 0 and the bend
//   entries   a list: the numbers of entry_record, then the ray as an event of events/packet.h in a run of bytes
//
// The links between strokes are worked out again, so a save cannot hold wrong ones.
#include "formats/save.h"

#include "base/memory.h"
#include "events/check.h"
#include "events/packet.h"
#include "events/schema.h"

// In place of an entry's object: it covered one that has since been freed.
#define OBJECT_GONE (SCENE_NONE - 1)

_Static_assert(OBJECT_PRESENT == 1 && OBJECT_BLOCKS == 2 && OBJECT_TAKES_PAINT == 4, "saves hold these values");

typedef struct entry_record {
    uint32_t stroke, changes, object, stencil, picture, ordinal;
} entry_record;

static void write_stencil(byte_stream *stream, const stencil_state *stencil, const uint32_t *pictures) {
    stream_write_number(stream, stencil->picture == HISTORY_NONE ? HISTORY_NONE : pictures[stencil->picture]);
    STREAM_WRITE(stream, stencil->pose);
    STREAM_WRITE(stream, stencil->width);
    STREAM_WRITE(stream, stencil->height);
}

// Without history, a picture that has been replaced is left out unless it is held up.
static bool write_pictures_and_authors(const history *history, bool whole, byte_stream *stream) {
    uint32_t *places = memory_calloc(history->pictures.count + 1, sizeof *places), count = 0;
    if (!places)
        return false;
    for (size_t i = 0; i < history->authors.count; i++)
        if (history->authors.items[i].stencil.picture != HISTORY_NONE)
            places[history->authors.items[i].stencil.picture] = 1;
    for (size_t i = 0; i < history->pictures.count; i++)
        places[i] = whole || places[i] || !history->pictures.items[i].replaced ? count++ : HISTORY_NONE;
    stream_write_number(stream, count);
    for (size_t i = 0; i < history->pictures.count; i++) {
        const numbered_picture *picture = &history->pictures.items[i];
        if (places[i] == HISTORY_NONE)
            continue;
        stream_write_number(stream, picture->number);
        stream_write_run(stream, picture->picture->file, picture->picture->size);
    }
    stream_write_number(stream, (uint32_t)history->authors.count);
    for (size_t i = 0; i < history->authors.count; i++) {
        const author *author = &history->authors.items[i];
        stream_write_number(stream, author->id);
        stream_write_number(stream, author->rays);
        stream_write_number(stream, whole && author->in_stroke);
        write_stencil(stream, &author->stencil, places);
    }
    stream_write_number(stream, whole ? (uint32_t)history->stencils.count : 0);
    for (size_t i = 0; whole && i < history->stencils.count; i++)
        write_stencil(stream, &history->stencils.items[i], places);
    memory_free(places);
    return true;
}

static bool write_strokes(const history *history, byte_stream *stream) {
    const stroke *strokes = history->strokes.items;
    uint32_t *authors = memory_calloc(history->strokes.count + 1, sizeof *authors); // each is 1 more than its place
    if (!authors)
        return false;
    for (uint32_t i = 0; i < history->authors.count; i++) {
        for (uint32_t at = history->authors.items[i].last; at != HISTORY_NONE; at = strokes[at].below)
            authors[at] = i + 1;
        for (uint32_t at = history->authors.items[i].next; at != HISTORY_NONE; at = strokes[at].above)
            authors[at] = i + 1;
    }
    stream_write_number(stream, (uint32_t)history->strokes.count);
    for (size_t i = 0; i < history->strokes.count; i++) {
        stream_write_number(stream, authors[i] - 1);
        stream_write_number(stream, strokes[i].undone);
    }
    memory_free(authors);
    return true;
}

static void write_changes(const state_log *log, const uint32_t *numbers, byte_stream *stream) {
    stream_write_number(stream, (uint32_t)log->changes.count);
    for (size_t i = 0; i < log->changes.count; i++) {
        const state_change *change = &log->changes.items[i];
        stream_write_number(stream, numbers[change->object]);
        stream_write_number(stream, change->after.flags);
        if (!change->after.flags)
            continue;
        STREAM_WRITE(stream, change->after.pose);
        stream_write_number(stream, change->after.bend == change->before.bend);
        if (change->after.bend != change->before.bend)
            save_write_bend(stream, change->after.bend);
    }
}

// An event that gives the entry's ray again. The record names its object and its picture.
static sb_event event_of(const entry *entry) {
    static const sb_op ops[] = {[RAY_SPRAY] = SB_OP_SPRAY,     [RAY_SPLAT] = SB_OP_SPLAT, [RAY_DRIP] = SB_OP_DRIP,
                                [RAY_BALL] = SB_OP_BALL,       [RAY_DECAL] = SB_OP_DECAL, [RAY_FILL] = SB_OP_FILL,
                                [RAY_PICTURE] = SB_OP_PICTURE, [RAY_FADE] = SB_OP_FADE,   [ENTRY_CLEAR] = SB_OP_CLEAR};
    const ray *ray = &entry->ray;
    sb_event event = sb_make_event(ops[ray->kind]);
    event.time = ray->time;
    event.layer = entry->layer;
    event.name = "";
    event.finish = ray->finish;
    event.color = ray->color;
    event.seed = ray->seed;
    event.from = v3_out(ray->from);
    event.to = v3_out(ray->to);
    event.dir = v3_out(ray->axis);
    event.angle = ray->angle;
    event.amount = event.opacity = ray->amount;
    event.range = ray->range;
    event.edge = ray->edge;
    event.fan = ray->fan;
    event.roll = ray->roll;
    event.grain = ray->grain;
    event.spit = ray->spit;
    event.radius = ray->radius;
    return event;
}

static void write_entry(const scene *scene, const entry *entry, const uint32_t *numbers, byte_stream *stream) {
    entry_record record = {entry->stroke,  entry->changes, SCENE_NONE,
                           entry->stencil, entry->picture, entry->ray.ordinal};
    if (entry->object != SCENE_NONE) {
        if (entry->generation != HISTORY_NONE && scene->objects.items[entry->object]->generation == entry->generation)
            record.object = numbers[entry->object];
        if (record.object == SCENE_NONE && !ray_has_cone(&entry->ray))
            record.object = OBJECT_GONE;
    }
    sb_event event = event_of(entry);
    uint8_t packet[sizeof event];
    STREAM_WRITE(stream, record);
    stream_write_run(stream, packet, packet_write(&event, packet));
}

bool save_write_history(const history *history, bool whole, const uint32_t *numbers, byte_stream *stream) {
    static const struct history empty = {0};
    const struct history *past = whole ? history : &empty;
    STREAM_WRITE(stream, history->rays);
    if (!write_pictures_and_authors(history, whole, stream) || !write_strokes(past, stream))
        return false;
    write_changes(&past->states, numbers, stream);
    stream_write_number(stream, (uint32_t)past->entries.count);
    for (size_t i = 0; i < past->entries.count; i++)
        write_entry(history->states.scene, &past->entries.items[i], numbers, stream);
    return true;
}

static sb_result read_picture(sb_world *world, saved_world *saved, sb_error *error) {
    uint32_t number = stream_read_number(&saved->stream);
    size_t size;
    const uint8_t *file = stream_take_run(&saved->stream, &size);
    sb_result result =
        number && size ? history_add_picture(&saved->history, number, file, size, NULL) : SB_ERROR_FORMAT;
    return result == SB_OK ? SB_OK : result == SB_ERROR_MEMORY ? error_memory(error) : save_damaged(error);
}

static bool read_stencil(saved_world *saved, stencil_state *stencil) {
    byte_stream *stream = &saved->stream;
    sb_event event = sb_make_event(SB_OP_STENCIL);
    uint32_t picture = stream_read_number(stream);
    STREAM_READ(stream, event.pose);
    STREAM_READ(stream, event.width);
    STREAM_READ(stream, event.height);
    event.image = 1;
    *stencil = picture == HISTORY_NONE ? (stencil_state){.picture = HISTORY_NONE}
                                       : (stencil_state){picture, event.pose, event.width, event.height};
    return picture == HISTORY_NONE || (picture < saved->history.pictures.count && event_check(&event, NULL) == SB_OK);
}

static sb_result read_author(sb_world *world, saved_world *saved, sb_error *error) {
    history *history = &saved->history;
    sb_event event = sb_make_event(SB_OP_STENCIL);
    event.author = stream_read_number(&saved->stream);
    if (history_find_author(history, event.author) || history->authors.count == SB_MAX_AUTHORS)
        return save_damaged(error);
    TRY(history_set_stencil(history, &event, error));
    author *author = &history->authors.items[history->authors.count - 1];
    author->rays = stream_read_number(&saved->stream);
    author->in_stroke = stream_read_number(&saved->stream);
    return read_stencil(saved, &author->stencil) ? SB_OK : save_damaged(error);
}

static sb_result read_logged_stencil(sb_world *world, saved_world *saved, sb_error *error) {
    stencil_state stencil;
    if (!read_stencil(saved, &stencil) || stencil.picture == HISTORY_NONE)
        return save_damaged(error);
    return array_push(&saved->history.stencils, stencil) ? SB_OK : error_memory(error);
}

// Until all the strokes have been read, an author's `last` is the latest of them, undone or not.
static sb_result read_stroke(sb_world *world, saved_world *saved, sb_error *error) {
    history *history = &saved->history;
    uint32_t place = stream_read_number(&saved->stream), index = (uint32_t)history->strokes.count;
    stroke made = {.below = HISTORY_NONE, .above = HISTORY_NONE, .undone = stream_read_number(&saved->stream)};
    author *author = place < history->authors.count ? &history->authors.items[place] : NULL;
    if (!saved->has_history || (!made.undone && (!author || author->redos > 0)))
        return save_damaged(error);
    if (author) {
        made.below = author->last;
        if (author->redos > 0)
            history->strokes.items[author->last].above = index;
        else if (made.undone)
            author->next = index;
        author->last = index;
        *(made.undone ? &author->redos : &author->undos) += 1;
    }
    return array_push(&history->strokes, made) ? SB_OK : error_memory(error);
}

static sb_result read_change(sb_world *world, saved_world *saved, sb_error *error) {
    byte_stream *stream = &saved->stream;
    state_change made = {.object = stream_read_number(stream)};
    object_state *after = &made.after;
    after->flags = stream_read_number(stream);
    if (made.object >= saved->objects.count || after->flags >= 2 * OBJECT_TAKES_PAINT ||
        (after->flags && !(after->flags & OBJECT_PRESENT && STREAM_READ(stream, after->pose) &&
                           event_check_pose(after->pose, NULL) == SB_OK)))
        return save_damaged(error);
    if (!array_reserve(&saved->changes, 1))
        return error_memory(error);
    saved_object *object = &saved->objects.items[made.object];
    if (after->flags && stream_read_number(stream))
        after->bend = bend_retain(object->logged.bend);
    else if (after->flags)
        TRY(save_read_bend(world, stream, object->shape, &after->bend, error));
    object->logged = *after;
    saved->changes.items[saved->changes.count++] = made;
    return SB_OK;
}

// The axis is a unit vector already, and making it one again could change its last bit.
static bool read_ray(byte_stream *stream, uint32_t ordinal, entry *made) {
    size_t size, used;
    const uint8_t *packet = stream_take_run(stream, &size);
    sb_event event;
    if (packet_read(packet, size, &event, &used, NULL) != SB_OK || used != size || !schema_lays_paint(event.op) ||
        event.splat_size != 0 || event_check(&event, NULL) != SB_OK)
        return false;
    made->layer = event.layer;
    made->ray = event.op == SB_OP_CLEAR ? (ray){.kind = ENTRY_CLEAR} : ray_from_event(&event, ordinal);
    if (ray_has_cone(&made->ray) && fabsf(glms_vec3_norm2(v3_in(event.dir)) - 1) < 1e-5f)
        made->ray.axis = v3_in(event.dir);
    return true;
}

static bool is_good_entry(const saved_world *saved, const entry *entry) {
    const history *history = &saved->history;
    uint32_t kind = entry->ray.kind;
    bool good_object = entry->object == SCENE_NONE    ? ray_has_cone(&entry->ray) || kind == ENTRY_CLEAR
                       : entry->object == OBJECT_GONE ? !ray_has_cone(&entry->ray)
                                                      : entry->object < saved->objects.count;
    bool good_picture = kind == RAY_DECAL || kind == RAY_PICTURE ? entry->picture < history->pictures.count
                                                                 : entry->picture == HISTORY_NONE;
    return good_object && good_picture && entry->stroke < history->strokes.count &&
           entry->changes <= saved->changes.count &&
           (entry->stencil == HISTORY_NONE || entry->stencil < history->stencils.count);
}

static sb_result read_entry(sb_world *world, saved_world *saved, sb_error *error) {
    history *history = &saved->history;
    entry_record record = {0};
    STREAM_READ(&saved->stream, record);
    entry made = {.stroke = record.stroke,
                  .changes = record.changes,
                  .object = record.object,
                  .stencil = record.stencil,
                  .picture = record.picture};
    if (!read_ray(&saved->stream, record.ordinal, &made) || !is_good_entry(saved, &made))
        return save_damaged(error);
    if (made.object == OBJECT_GONE)
        made.object = 0, made.generation = HISTORY_NONE;
    uint32_t index = (uint32_t)history->entries.count;
    stroke *stroke = &history->strokes.items[made.stroke];
    stroke->first = stroke->end == 0 ? index : stroke->first;
    stroke->end = index + 1;
    stroke->rays += made.ray.kind != ENTRY_CLEAR;
    bool wipes = made.ray.kind == ENTRY_CLEAR || made.ray.kind == RAY_FADE;
    return array_push(&history->entries, made) && (!wipes || array_push(&history->wipes, index)) ? SB_OK
                                                                                                 : error_memory(error);
}

sb_result save_read_history(sb_world *world, saved_world *saved, sb_error *error) {
    static save_item_reader *const lists[] = {read_picture, read_author, read_logged_stencil,
                                              read_stroke,  read_change, read_entry};
    history *history = &saved->history;
    STREAM_READ(&saved->stream, history->rays);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        TRY(save_read_list(world, saved, lists[i], error));
    for (size_t i = 0; i < history->authors.count; i++) {
        author *author = &history->authors.items[i];
        if (author->next != HISTORY_NONE)
            author->last = history->strokes.items[author->next].below;
        if (author->in_stroke && (author->undos == 0 || author->redos > 0))
            return save_damaged(error);
    }
    return SB_OK;
}
