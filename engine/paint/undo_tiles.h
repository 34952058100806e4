// Which tiles each stroke changed and, for the latest strokes, what those tiles held before.
#pragma once

#include "paint/canvas.h"

typedef struct undo_tiles_entry {
    uint32_t object, tile;
    GLuint before[CANVAS_LAYERS]; // a copy of each layer that the tile used
} undo_tiles_entry;

// A zeroed one with `gl` and `budget` set is empty.
typedef struct undo_tiles {
    const gpu *gl;
    ARRAY(undo_tiles_entry) entries;
    ARRAY(uint64_t) starts; // each stroke's first entry
    size_t first_saved;     // strokes from this one on have all their copies, and earlier ones have none
    uint32_t mark;          // rises with each stroke
    uint64_t bytes, budget;
} undo_tiles;

// Starts the next stroke. Without `save`, neither it nor any before it keeps copies. False when out of memory.
bool undo_tiles_open_stroke(undo_tiles *undo_tiles, bool save);
// Call it before changing a tile, with no earlier stroke's paint still waiting in a batch. False when out of memory.
bool undo_tiles_note(undo_tiles *undo_tiles, canvas *canvas, uint32_t tile);
// Puts back what the entry saved.
sb_result undo_tiles_restore(const undo_tiles *undo_tiles, const undo_tiles_entry *entry, canvas *canvas,
                             sb_error *error);
// Forgets this stroke and all after it.
void undo_tiles_cut(undo_tiles *undo_tiles, size_t stroke);
void undo_tiles_free(undo_tiles *undo_tiles);
