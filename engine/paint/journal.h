// Which tiles each stroke changed and, for the latest strokes, what those tiles held before.
#pragma once

#include "paint/canvas.h"

typedef struct journal_entry {
    uint32_t object, tile;
    GLuint before[CANVAS_LAYERS]; // a copy of each layer that the tile used
} journal_entry;

// A zeroed one with `gl` and `budget` set is empty.
typedef struct journal {
    const gpu *gl;
    ARRAY(journal_entry) entries;
    ARRAY(uint64_t) starts; // each stroke's first entry
    size_t first_saved;     // strokes from this one on have all their copies, and earlier ones have none
    uint32_t mark;          // rises with each stroke
    uint64_t bytes, budget;
} journal;

// Starts the next stroke. Without `save`, neither it nor any before it keeps copies. False when out of memory.
bool journal_open_stroke(journal *journal, bool save);
// Call it before changing a tile, with no earlier stroke's paint still waiting in a batch. False when out of memory.
bool journal_note(journal *journal, canvas *canvas, uint32_t tile);
// Puts back what the entry saved.
sb_result journal_restore(const journal *journal, const journal_entry *entry, canvas *canvas, sb_error *error);
// Forgets this stroke and all after it.
void journal_cut(journal *journal, size_t stroke);
void journal_free(journal *journal);
