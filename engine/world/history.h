// The painting as a log that can be baked from any point: rays and clears, with the poses and stencils that they met.
//
// Undo and redo only move `end`. A move is logged when paint next follows it, so what lies past `end` can be cut off
// without losing one. No GL.
#pragma once

#include "paint/ray.h"
#include "paint/stencil.h"
#include "scene/scene.h"

#define HISTORY_NONE UINT32_MAX

typedef enum entry_kind { ENTRY_RAY, ENTRY_CLEAR, ENTRY_PLACE, ENTRY_STENCIL } entry_kind;

typedef struct placing {
    uint32_t object;
    uint32_t present;
    sb_pose pose;
} placing;

typedef struct stencilling {
    uint32_t picture; // in the history's list, or HISTORY_NONE
    sb_pose pose;
    float width, height;
} stencilling;

// Unused bytes are 0, so that entries hash.
typedef struct entry {
    entry_kind kind;
    uint32_t stroke;
    uint32_t previous; // the entry that placed this object, or the stencil, before; or HISTORY_NONE
    union {
        ray ray;
        uint32_t cleared; // an object, or SCENE_NONE for all
        placing placing;
        stencilling stencilling;
    };
} entry;

typedef struct stroke_start {
    uint32_t entry, rays;
} stroke_start;

// What the log knows of an object, or of the stencil.
typedef struct whereabouts {
    uint32_t entry; // its latest, or HISTORY_NONE
    bool changed;   // since then
} whereabouts;

typedef struct numbered_picture {
    uint32_t number;
    stencil_picture *picture;
} numbered_picture;

typedef struct history {
    const scene *scene;
    bool kept; // false: entries are dropped once baked, and there are no strokes
    ARRAY(entry) entries;
    ARRAY(stroke_start) strokes;
    uint32_t end, stroke_end; // entries and strokes from these on are undone
    uint32_t rays, all_rays;  // before `end`, and in all
    uint64_t dropped;         // how many entries a history that is not kept has forgotten
    bool in_stroke;           // the next paint continues the last stroke
    ARRAY(whereabouts) objects;
    ARRAY(uint32_t) changed; // objects
    whereabouts stencil_logged;
    stencilling stencil; // as it stands now
    ARRAY(numbered_picture) pictures;
} history;

void history_start(history *history, const scene *scene, bool kept);
void history_free(history *history);
// Forgets every entry and picture.
void history_reset(history *history);
// Forgets the entries of a history that is not kept.
void history_drop_entries(history *history);

// Makes room to follow this many objects. False when out of memory.
bool history_reserve(history *history, size_t objects);
// The object was added, moved or removed.
void history_note_change(history *history, uint32_t object);

sb_result history_add_picture(history *history, uint32_t number, const uint8_t *png, size_t size, sb_error *error);
sb_result history_set_stencil(history *history, const sb_event *event, sb_error *error);
// A spray, a splat, a drip, or a clear of this object or SCENE_NONE.
sb_result history_add_paint(history *history, const sb_event *event, uint32_t cleared, sb_error *error);
void history_undo(history *history);
void history_redo(history *history);

// Of the first `count` entries, and the pictures that they use.
uint64_t history_hash(const history *history, uint32_t count);
