// All of a world's canvases, by object and layer. Baking, undo, the cache, queries, drawing and export all get their
// paint here. Call it only while the GL state is borrowed, unless a function says that it makes no GL call.
#pragma once

#include "canvas/composite.h"
#include "canvas/page_mipmaps.h"

// What drawing needs of one object's paint. Each is 0 where the object has none. shaders/lib/pages.glsl samples the
// others through the table.
typedef struct canvas_view {
    GLuint table;
    GLuint paint;   // RGBA16 with mipmaps: linear, premultiplied
    GLuint finish;  // RG16 likewise: gloss and metalness in red and green, premultiplied by the paint's alpha
    GLuint wetness; // R32F, one texel for each WET_STEP of the paint: the time at which it is dry
    double dry_at;  // the highest of those times
} canvas_view;

// In place of a layer's number: the visible layers, combined.
#define LAYERS_COMBINED SB_MAX_LAYERS

// While an object has only layer 0, fully visible, that is its combined paint and there is no other canvas.
typedef struct object_canvases {
    canvas *layers[SB_MAX_LAYERS + 1];
} object_canvases;

typedef struct canvas_store {
    canvas_memory memory;
    ARRAY(object_canvases *) objects; // by index; NULL until paint reaches the object
    size_t canvas_count;
    float opacities[SB_MAX_LAYERS]; // 0 for a hidden layer
    bool must_check_all;            // a change of opacity is still to be carried out
    page_mipmaps page_mipmaps;
    compositor compositor;
    GLuint clear_texture, clear_table;
} canvas_store;

// False when out of memory. Neither changes any GL state.
bool canvas_store_start(canvas_store *store, const gpu *gl, uint64_t budget);
void canvas_store_free(canvas_store *store);

// These make no GL call. The first gives NULL if paint has never reached that layer, and the second when out of memory.
canvas *canvas_store_find(const canvas_store *store, uint32_t object, uint32_t layer);
canvas *canvas_store_need(canvas_store *store, const object *object, uint32_t layer);
canvas_view canvas_store_view(const canvas_store *store, uint32_t object);
// It takes effect at the next canvas_store_settle.
void canvas_store_set_opacity(canvas_store *store, uint32_t layer, float opacity);

static inline bool canvas_store_is_settled(const canvas_store *store) {
    return store->memory.changed.count == 0 && !store->must_check_all;
}

// Combines the layers and rebuilds the mipmaps, where pages have changed.
sb_result canvas_store_settle(canvas_store *store, sb_error *error);
void canvas_store_drop(canvas_store *store, uint32_t object);
