// A feed of the pages that have changed in the drawn canvases, with their exact texels, for scores and for read-back.
// Pages in the pool are asked for in one update and told in a later one, so nothing waits for the GPU.
#pragma once

#include "canvas/canvas_store.h"

typedef struct feed_listener {
    // The object has another canvas, or none, so all is bare again. `had_paint` is false if the object is new too.
    void (*restart)(void *user, const object *object, const canvas *canvas, bool had_paint);
    // The texels are NULL for a bare page. False when out of memory.
    bool (*tell)(void *user, const page *page, page_view texels);
    void *user;
} feed_listener;

typedef struct feed_object {
    uint32_t generation;
    uint64_t canvas;   // when the canvas that it follows was created, or 0
    uint64_t revision; // no page that changed later has been asked for
} feed_object;

typedef struct feed_page {
    uint32_t object, place;
    uint64_t canvas;
    bool has_finish;
} feed_page;

// A zeroed one with the first three set has told nothing.
typedef struct page_feed {
    canvas_store *store;
    const scene *scene;
    feed_listener listener;
    ARRAY(feed_object) objects;
    download download;
    feed_page asked[TILES_MOST_COPYING]; // those of the download
    size_t asked_count;
    uint32_t left;         // how many more channels this update may download or unpack
    uint32_t first_object; // to ask for next time, so that each gets its turn
} page_feed;

// `only` is an object, or SCENE_NONE for all. With `wait` it tells every change. After a failure, later calls catch up.
sb_result page_feed_update(page_feed *feed, uint32_t only, bool wait, sb_error *error);
void page_feed_free(page_feed *feed);
