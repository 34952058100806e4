// All of a world's canvases, by object and layer. Baking, undo, the cache, queries, drawing and export all get their
// paint here. Call it only while the GL state is borrowed, unless a function says that it makes no GL call.
#pragma once

#include "canvas/composite.h"
#include "canvas/page_mipmaps.h"
#include "canvas/texture_mipmaps.h"
#include "canvas/view.h"

// In place of a layer's number: the visible layers, combined.
#define LAYERS_COMBINED SB_MAX_LAYERS

// While an object has only layer 0, fully visible, that is its combined paint and there is no other canvas.
typedef struct object_canvases {
    canvas *layers[SB_MAX_LAYERS + 1];
    bool wants_whole;
} object_canvases;

typedef struct canvas_store {
    canvas_memory memory;
    bool paged;                       // false counts each drawn canvas as a whole texture, as release 1.0 did
    ARRAY(object_canvases *) objects; // by index; NULL until paint reaches the object, or a host asks for its texture
    size_t canvas_count;
    float opacities[SB_MAX_LAYERS]; // 0 for a hidden layer
    bool must_check_all;            // a change of opacity or a wish for a whole texture is still to be carried out
    page_mipmaps page_mipmaps;
    texture_mipmaps texture_mipmaps;
    compositor compositor;
    GLuint clear_texture, clear_table;
} canvas_store;

// False when out of memory. Neither changes any GL state.
bool canvas_store_start(canvas_store *store, const gpu *gl, const sb_world_def *def);
void canvas_store_free(canvas_store *store);

// These make no GL call. The first gives NULL if paint has never reached that layer, and the second when out of memory.
canvas *canvas_store_find(const canvas_store *store, uint32_t object, uint32_t layer);
canvas *canvas_store_need(canvas_store *store, const object *object, uint32_t layer);
canvas_view canvas_store_view(const canvas_store *store, uint32_t object);
// They take effect at the next canvas_store_settle. The second is true if the object has pages that are yet to move.
void canvas_store_set_opacity(canvas_store *store, uint32_t layer, float opacity);
bool canvas_store_want_whole(canvas_store *store, uint32_t object);
// The object's combined paint as a plain texture. It is 0 if there is none, or if it is still in pages.
GLuint canvas_store_whole_texture(const canvas_store *store, uint32_t object, page_channel channel);

static inline bool canvas_store_is_settled(const canvas_store *store) {
    return store->memory.changed.count == 0 && !store->must_check_all;
}

// Combines the layers and rebuilds the mipmaps, where pages have changed.
sb_result canvas_store_settle(canvas_store *store, sb_error *error);
// Moves those pages at once. If that fails, the next canvas_store_settle tries again and tells why.
void canvas_store_make_whole(canvas_store *store, uint32_t object);
// With `forget`, a later object of this index starts afresh; otherwise a host's wish for a whole texture stays.
void canvas_store_drop(canvas_store *store, uint32_t object, bool forget);
