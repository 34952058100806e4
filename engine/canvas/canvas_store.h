// All of a world's canvases, by object and layer, within one budget of video memory. Call it only while the GL state is
// borrowed, unless a function says that it makes no GL call.
#pragma once

#include "canvas/composite.h"

// In place of a layer's number: the visible layers, combined.
#define LAYERS_COMBINED SB_MAX_LAYERS

// What drawing needs of one object's paint, for shaders/lib/pages.glsl. All are 0 if it has none.
typedef struct canvas_view {
    GLuint table, paint, finish;
    GLuint wetness; // R32F, one texel for each WET_STEP of the paint: the time at which it is dry
    bool has_finish;
    double dry_at; // the highest of those times
} canvas_view;

// While an object has only layer 0, fully visible, that is its combined paint and there is no other canvas.
typedef struct object_canvases {
    canvas *layers[SB_MAX_LAYERS + 1];
} object_canvases;

typedef struct canvas_store {
    canvas_memory memory;
    // Three quarters of the budget are for the pool and the painter's fixed buffers. The last is for what others hold,
    // and for the pool's old texture while it grows.
    uint64_t budget;
    uint64_t painter_bytes, copy_bytes;
    ARRAY(object_canvases *) objects; // by index; NULL until paint reaches the object
    size_t canvas_count;
    layer_stack stack;
    bool must_check_all; // a change of opacity is still to be carried out
    compositor compositor;
    ARRAY(tile_request) requests;
    GLuint clear_paint, clear_finish, clear_table;
} canvas_store;

// False when out of memory. Neither changes any GL state.
bool canvas_store_start(canvas_store *store, const gpu *gl, uint64_t budget, uint64_t archive_budget);
void canvas_store_free(canvas_store *store);

// These make no GL call. The first gives NULL if paint has never reached that layer, and the second when out of memory.
canvas *canvas_store_find(const canvas_store *store, uint32_t object, uint32_t layer);
canvas *canvas_store_need(canvas_store *store, const object *object, uint32_t layer);
canvas_view canvas_store_view(const canvas_store *store, uint32_t object);
// It takes effect at the next canvas_store_settle.
void canvas_store_set_stack(canvas_store *store, const layer_stack *stack);
// Call it when `painter_bytes` or `copy_bytes` has changed. It returns what is left of the budget for copies.
uint64_t canvas_store_balance(canvas_store *store);

static inline bool canvas_store_is_settled(const canvas_store *store) {
    const canvas_memory *memory = &store->memory;
    return memory->changed.count + memory->changed_tables.count + memory->tiles.pool.changed.count == 0 &&
           !store->must_check_all;
}

// Makes the changed pages ready to draw: it combines their layers, loads them, and brings mipmaps and tables up to
// date.
sb_result canvas_store_settle(canvas_store *store, sb_error *error);
// The last two steps alone, for when tiles have only moved.
sb_result canvas_store_show_moves(canvas_store *store, sb_error *error);
void canvas_store_drop(canvas_store *store, uint32_t object);
