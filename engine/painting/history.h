// The painting as a log that can be baked from any point: an entry for each event that lays paint, with the stroke that
// it belongs to and the scene that it met.
//
// Undo and redo only switch a stroke off and on. A stroke expires when it passes the depth of undo, and can never be
// switched again. The entries of expired strokes are trimmed off the front once they are baked.
#pragma once

#include "base/bit_queue.h"
#include "painting/mirror.h"
#include "painting/state_log.h"

#define HISTORY_NONE UINT32_MAX
#define HISTORY_UNLIMITED UINT32_MAX // as a depth
// A history that has strokes is trimmed by whole runs of this many entries.
#define HISTORY_RUN 4096

// It holds references to its stencil and its picture.
typedef struct entry {
    ray ray;
    uint32_t stroke;  // HISTORY_NONE if it could never be undone
    uint32_t changes; // how many of the state log's come before it
    uint32_t layer;
    uint32_t object;     // the one that a ray with no cone covers, or else one that the ray ignores, or SCENE_NONE
    uint32_t generation; // that object's, or HISTORY_NONE if it was hidden, or a save no longer had it
    stencil *stencil;    // either may be NULL
    picture *picture;    // for a RAY_PAGES, its data
} entry;

typedef struct stroke {
    uint32_t first, end; // all of its entries lie between these, among those of other authors
    uint32_t rays;
    bool undone;
    bool has_others; // some of its entries have no cone
} stroke;

typedef struct author {
    uint32_t id;
    uint32_t rays;           // that are not undone
    ARRAY(uint32_t) strokes; // that have not expired, oldest first
    uint32_t undos;          // how many of those are not undone. The undone ones follow them
    bool in_stroke;          // the next paint continues the last stroke
    // A world that kept the whole history could undo, or redo, a stroke that this one does not have.
    bool lacks_undos, lacks_redos;
    stencil *stencil; // NULL when none is up
    mirror mirror;
    stencil *twin_stencil; // NULL until a twin has needed it
} author;

typedef struct history {
    uint32_t depth; // the most strokes that an author keeps
    ARRAY(entry) entries;
    ARRAY(stroke) strokes;
    ARRAY(uint32_t) switched; // strokes that were undone or redone since the baker last looked
    ARRAY(uint32_t) erasures; // clears, fades and merges: the entries that act on whatever pages an object has
    ARRAY(author) authors;
    hash_table author_ids;
    ARRAY(picture *) pictures; // that have a number now
    hash_table picture_numbers;
    state_log states;
    uint64_t rays;                       // that are not undone
    uint64_t trimmed;                    // entries, so far
    uint64_t trimmed_hash, changes_hash; // of those, and of the trimmed changes that came after the last of them
    uint64_t revision;                   // rises with each undo, redo, reordering and reset
    uint32_t predicted; // how many entries a server has yet to confirm. Once reordered, they are the last
} history;

// How many items trimming takes off the front of each list.
typedef struct history_cut {
    uint32_t entries, strokes, changes;
} history_cut;

// A new order for the entries from `first` on, in which each author's keep theirs.
typedef struct reordering {
    uint32_t first;
    ARRAY(uint32_t) places; // where each goes
    bit_queue changed;      // by their places before: those that no longer give the paint that they did
} reordering;

static inline uint32_t reordering_place(const reordering *order, uint32_t entry) {
    return entry < order->first ? entry : order->places.items[entry - order->first];
}

// Frees all but the state log, and leaves the history empty.
void history_clear(history *history);

// NULL if the author has done nothing yet.
author *history_find_author(const history *history, uint32_t id);
sb_result history_need_author(history *history, uint32_t id, author **found, sb_error *error);
picture *history_find_picture(const history *history, uint32_t number);
sb_result history_need_picture(const history *history, uint32_t number, picture **found, sb_error *error);
// Takes the reference, whatever the result. False when out of memory.
bool history_add_picture(history *history, picture *picture);
sb_result history_set_stencil(history *history, const sb_event *event, sb_error *error);
sb_result history_remove_picture(history *history, uint32_t number, sb_error *error);
sb_result history_set_mirror(history *history, const sb_event *event, sb_error *error);
// Makes room for this many entries in the author's open stroke, which it starts if need be.
sb_result history_begin_paint(history *history, uint32_t id, size_t count, author **found, sb_error *error);
// Adds one of those, and gives it its stroke, its place in the state log and its ordinal. The objects that it may reach
// must have been committed to that log.
void history_add(history *history, author *author, entry entry);
// Appends an entry to the lists and to its stroke, and retains what it points to. False when out of memory.
bool history_push(history *history, entry entry);
// The stroke that an undo or a redo would switch, or NULL.
stroke *history_find_switch(const history *history, uint32_t id, bool undo);
sb_result history_switch(history *history, uint32_t id, bool undo, sb_error *error);
// Expires the author's oldest strokes, until `kept` are left.
void history_expire(author *author, size_t kept);

// False when out of memory, with nothing changed.
bool history_reorder(history *history, const reordering *order);

// What could be trimmed if the first `baked` entries are baked. No stroke may be waiting in `switched`.
history_cut history_find_cut(const history *history, uint32_t baked);
void history_trim(history *history, history_cut cut);

static inline bool history_is_undone(const history *history, uint32_t entry) {
    uint32_t stroke = history->entries.items[entry].stroke;
    return stroke != HISTORY_NONE && history->strokes.items[stroke].undone;
}

// An event that gives the entry's ray again. It has no object and no picture.
sb_event history_event_of(const entry *entry);
// Of the trimmed entries and the first `count` others as they stand, and all that their paint depends on.
uint64_t history_hash(const history *history, uint32_t count);
