// A canvas is the paint of one object in one layer. It holds only the pages that paint has reached, and a background:
// one more page, always flat, which stands for all the others. So a fill costs nothing until it is painted on.
#pragma once

#include "canvas/tile.h"
#include "scene/scene.h"

// Its address never changes. It lasts as long as its canvas, with or without texels.
typedef struct page {
    struct canvas *canvas;
    tile *tile;                 // NULL while it is bare
    struct page *older, *newer; // in the order of their revisions
    uint64_t revision;          // the store's, when it last changed
    uint32_t number;            // in the canvas, row by row
    uint32_t place;             // in the canvas's list
    uint32_t batched;           // for the painter: 1 + its place in the batch, or 0
    uint32_t log;               // for the baker: 1 + the number of its log, or 0
    texel_bounds bounds;        // for streaming, which works them out when it first needs them
    uint8_t wanted_level;       // the coarsest that looks right in every view
    bool requested;             // streaming is to load it
    bool changed;               // it is in its canvas's list of those
} page;

// What the canvases of a world share.
typedef struct canvas_memory {
    tiles tiles;
    uint64_t table_bytes;
    uint64_t revision; // rises with each change to a canvas
    // The canvases that have changed pages, and those whose tables have changed. Both keep room for all.
    ARRAY(struct canvas *) changed, changed_tables;
} canvas_memory;

// The GL texture that shaders/lib/pages.glsl reads, and a copy of it.
typedef struct page_table {
    GLuint texture;
    uint32_t (*entries)[2];
    int width, height;
    texel_rect changed; // since the texture was written
} page_table;

typedef struct canvas {
    canvas_memory *memory;
    const object *object;
    uint32_t layer; // SB_MAX_LAYERS for the layers combined
    int pages_x, pages_y;
    ARRAY(page *) pages;
    page **by_number;           // NULL where there is none
    page *background;           // one of them, or NULL
    uint32_t painted, finished; // how many of them have a tile, and a finish
    ARRAY(page *) changed;
    page *newest;
    bool drawn; // it is the one that shows, and so has mipmaps and a table
    page_table table;
    uint64_t created; // a revision that tells it from any earlier canvas of its object
    float dry_at;     // when its last wet paint is dry
    // A frozen copy shares the tiles of its origin, and those point at the origin's pages. So the origin's memory lasts
    // until it and all of its copies are destroyed.
    struct canvas *origin;
    uint32_t references;
} canvas;

// With no pages. NULL when out of memory.
canvas *canvas_create(canvas_memory *memory, const object *object, uint32_t layer);
// A copy that is only to be read, and keeps the texels of this moment. It costs no texels until the origin changes.
// NULL when out of memory.
canvas *canvas_freeze(canvas *origin);
// No snapshot may have any of its tiles. It changes no GL state, and nor does any other call here.
void canvas_destroy(canvas *canvas);

static inline uint32_t canvas_background_number(const canvas *canvas) {
    return (uint32_t)canvas->pages_x * (uint32_t)canvas->pages_y;
}

// NULL if nothing has ever reached the page.
static inline page *canvas_find_page(const canvas *canvas, uint32_t number) {
    return canvas->by_number[number];
}

// Adds it if need be, bare whatever the background. NULL when out of memory.
page *canvas_need_page(canvas *canvas, uint32_t number);
// The page's, or else the background's. NULL if that is bare, or if the canvas is NULL.
tile *canvas_tile_at(const canvas *canvas, uint32_t number);
// The first page to change after this revision, or NULL. The later ones follow through `newer`.
const page *canvas_first_change(const canvas *canvas, uint64_t revision);
// The page's texels within the canvas. The background has a whole page's.
texel_rect canvas_page_rect(const canvas *canvas, uint32_t number);

// Notes that the page's texels have changed.
void canvas_touch(page *page);
// Both take the reference, and NULL makes the page bare. The first is for a tile with the same texels.
void canvas_replace_tile(page *page, tile *tile);
void canvas_set_tile(page *page, tile *tile);
// Gives the page these texels. `packed` holds the same ones, or is NULL.
sb_result canvas_write(page *page, const page_texels *texels, const uint8_t *packed, size_t size, sb_error *error);

// Brings one page's entry up to date in the copy of its canvas's table, if that has one. It makes no GL call.
void page_table_write(const page *page);
// Asks the processor for the memory that page_table_write will need.
void page_table_prefetch(const page *page);
// Makes the table if need be, and then writes all of its entries. False when out of memory.
bool page_table_rewrite(canvas *canvas);
void page_table_free(canvas *canvas);
// Sends every table's changes to the GPU.
void page_tables_upload(canvas_memory *memory);
