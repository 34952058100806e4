// A canvas is one object's paint: linear, premultiplied, 16 bits a channel. Each of its two layers takes GPU memory
// only while some tile of it is in use.
#pragma once

#include "geometry/texel_map.h"
#include "paint/footprint.h"
#include "paint/view.h"

typedef enum canvas_layer { CANVAS_PAINT, CANVAS_FINISH, CANVAS_LAYERS } canvas_layer;

typedef struct layer_format {
    GLenum internal, channels;
    int texel_bytes;
} layer_format;

static inline layer_format canvas_format(canvas_layer layer) {
    return layer == CANVAS_PAINT ? (layer_format){GL_RGBA16, GL_RGBA, 8} : (layer_format){GL_RG16, GL_RG, 4};
}

typedef struct canvas_tile {
    uint32_t noted;           // the undo_tiles's mark
    uint16_t slot;            // among the texel_surface
    bool used[CANVAS_LAYERS]; // false where the layer is surely clear
    bool rebaking;            // it is being baked again from the start
} canvas_tile;

// What all of a world's canvases draw on.
typedef struct canvas_store {
    const gpu *gl;
    uint64_t bytes, limit; // a limit of 0 is none
} canvas_store;

typedef struct canvas {
    const object *object;
    canvas_store *store;
    texel_map map;
    int levels;
    GLuint layers[CANVAS_LAYERS];
    uint32_t used_tiles[CANVAS_LAYERS];
    GLuint live_cells; // R8: the texel map's
    GLuint painted_at;
    canvas_tile *tiles;
    bool rebaking; // some tile is
    float *times;  // for each cell: a copy of `painted_at`
    float last_time;
    cell_list stale; // cells whose mipmaps and times the GPU has yet to get
    bool *is_stale;
    size_t batched; // 1 + its place in the batch, or 0
} canvas;

typedef struct texel_rect {
    int x, y, width, height;
} texel_rect;

// With no layer yet. NULL when out of memory.
canvas *canvas_create(const object *object, canvas_store *store);
void canvas_destroy(canvas *canvas);

// Makes the layer, clear, unless it is there.
sb_result canvas_need_layer(canvas *canvas, canvas_layer layer, sb_error *error);
// Frees the layers that no tile uses.
void canvas_trim(canvas *canvas);

static inline uint32_t canvas_tile_count(const canvas *canvas) {
    return (uint32_t)(canvas->map.tiles_x * canvas->map.tiles_y);
}

static inline uint32_t canvas_tile_of(const canvas *canvas, cell_id cell) {
    enum { ACROSS = TEXEL_TILE / TEXEL_CELL };
    return (uint32_t)(cell_y(cell) / ACROSS * canvas->map.tiles_x + cell_x(cell) / ACROSS);
}

texel_rect canvas_tile_rect(const canvas *canvas, uint32_t tile);
// Call it for a tile that is about to be written. The layer must be there.
void canvas_use_tile(canvas *canvas, uint32_t tile, canvas_layer layer);
void canvas_wipe_tile(canvas *canvas, uint32_t tile);

// Notes that a cell, or all the cells of a tile, changed.
void canvas_touch(canvas *canvas, cell_id cell);
void canvas_touch_tile(canvas *canvas, uint32_t tile);
// Notes that paint is wet in a cell, which must be touched too.
void canvas_wet(canvas *canvas, cell_id cell, float time);
// Sends the stale cells' times to the GPU, and empties that list.
void canvas_settle(canvas *canvas);
