// The painting as a log that can be baked from any point: an entry for each event that lays paint, with the stroke that
// it belongs to and the scene that it met.
//
// Entries are never moved or taken out. Undo and redo only switch a stroke off and on. No GL.
#pragma once

#include "paint/painter.h"
#include "painting/state_log.h"

#define HISTORY_NONE UINT32_MAX
// The kind of an entry that makes pages bare, in every layer. It needs no painter.
#define ENTRY_CLEAR (RAY_FADE + 1)

// It has no padding, so it hashes.
typedef struct entry {
    ray ray;
    uint32_t stroke;  // HISTORY_NONE in a history that is not kept
    uint32_t changes; // how many of the state log's come before it
    uint32_t layer;
    uint32_t object;           // as in paint_task; a clear with SCENE_NONE clears every object
    uint32_t generation;       // that object's, or HISTORY_NONE if it came from a save that no longer had the object
    uint32_t stencil, picture; // in the history's lists, or HISTORY_NONE
} entry;

typedef struct stroke {
    uint32_t first, end; // all of its entries lie between these, among those of other authors
    uint32_t rays;
    uint32_t below; // the author's stroke before it, or HISTORY_NONE
    uint32_t above; // the author's stroke that could be redone after it, or HISTORY_NONE
    bool undone;
} stroke;

typedef struct stencil_state {
    uint32_t picture; // in the history's list, or HISTORY_NONE when none is up
    sb_pose pose;
    float width, height;
} stencil_state;

typedef struct author {
    uint32_t id;
    uint32_t last, next; // the strokes that undo and redo would act on, or HISTORY_NONE
    uint32_t undos, redos;
    uint32_t rays;  // that are not undone
    bool in_stroke; // the next paint continues the last stroke
    stencil_state stencil;
    uint32_t logged_stencil; // where the history's list has that, or HISTORY_NONE
    uint64_t logged_after;   // the history's `dropped` at that time; each drop empties the list
} author;

typedef struct numbered_picture {
    uint32_t number;
    bool replaced;      // a later one has its number
    uint32_t new_place; // used only while replaced pictures are being dropped
    picture *picture;
} numbered_picture;

typedef struct history {
    bool kept; // false: entries are dropped once baked, and there are no strokes
    ARRAY(entry) entries;
    ARRAY(stroke) strokes;
    ARRAY(uint32_t) switched; // strokes that were undone or redone since the baker last looked
    ARRAY(uint32_t) wipes;    // entries that act on whatever pages an object has: clears and fades
    ARRAY(author) authors;
    hash_table author_ids;
    ARRAY(stencil_state) stencils;
    ARRAY(numbered_picture) pictures;
    hash_table picture_numbers; // of those that are not replaced
    state_log states;
    uint64_t rays;         // that are not undone
    uint64_t dropped;      // entries, so far
    uint64_t dropped_hash; // theirs
    uint64_t revision;     // rises with each undo, redo and reset
} history;

void history_start(history *history, const scene *scene, bool kept);
void history_free(history *history);
// Forgets every entry, author and picture.
void history_reset(history *history);
// Forgets the entries of a history that is not kept, and the pictures that no later event can use.
void history_drop_entries(history *history);

// NULL if the author has done nothing yet.
const author *history_find_author(const history *history, uint32_t id);

sb_result history_add_picture(history *history, uint32_t number, const uint8_t *file, size_t size, sb_error *error);
sb_result history_set_stencil(history *history, const sb_event *event, sb_error *error);
void history_end_stroke(history *history, uint32_t id);
// An event that lays paint. `object` is the one that it covers or ignores, or NULL. The objects that it may reach must
// have been committed to the state log.
sb_result history_add_paint(history *history, const sb_event *event, const object *object, sb_error *error);
// False when out of memory.
bool history_undo(history *history, uint32_t author);
bool history_redo(history *history, uint32_t author);

static inline bool history_is_undone(const history *history, uint32_t entry) {
    uint32_t stroke = history->entries.items[entry].stroke;
    return stroke != HISTORY_NONE && history->strokes.items[stroke].undone;
}

paint_task history_task(const history *history, uint32_t index);
// Of the dropped entries and the first `count` others as they stand, and all that their paint depends on.
uint64_t history_hash(const history *history, uint32_t count);
