// A canvas is the paint of one object in one layer: a page table over the pool, which holds only the pages that paint
// has reached. All of a canvas's pages lie in one bank, so that drawing it binds one texture.
//
// Whenever a page is added, the bank may get new textures and the pages may move, so read either only when it is about
// to be used.
#pragma once

#include "base/hash_table.h"
#include "canvas/page_codec.h"
#include "scene/scene.h"

#define PAGE_ALL_CELLS 0xffff

// A copy of a page's texels.
typedef struct page_snapshot {
    page_slot slot; // none if the page was bare
    bool has_finish;
} page_snapshot;

// Its address never changes. It lasts as long as its canvas, with or without texels.
typedef struct page {
    struct canvas *canvas;
    uint32_t number; // in the canvas, row by row
    uint32_t place;  // in the canvas's list
    page_slot slot;  // none while it is bare
    bool has_finish;
    uint16_t changed_cells;     // since the mipmaps were built
    bool level_1_stale;         // some of them changed other than by the UV pass, which builds that level itself
    uint32_t batched;           // for the painter: 1 + its place in the batch, or 0
    uint32_t log;               // for the history: 1 + the number of its log, or 0
    uint64_t revision;          // the store's, when it last changed
    struct page *older, *newer; // in the order of those revisions
} page;

// What the canvases of a world share: their pool, and the count of its memory.
typedef struct canvas_memory {
    page_pool pool;
    uint64_t bytes;    // of pages in use, and their tables
    uint64_t limit;    // on `bytes`
    bool at_limit;     // that, and not the driver, last refused a page
    uint64_t revision; // rises with each change to a canvas
    ARRAY(struct canvas *) changed;
} canvas_memory;

typedef struct canvas {
    canvas_memory *memory;
    const object *object;
    uint32_t layer; // SB_MAX_LAYERS for the layers combined
    int pages_x, pages_y;
    ARRAY(page *) pages;
    hash_table numbers;          // of those pages
    uint32_t resident, finished; // how many of them have texels, and a finish
    bank *bank;                  // NULL while none has texels
    GLuint table;                // R32UI, as shaders/lib/pages.glsl reads it; 0 likewise
    bool lost_pages;             // since its bank last grew. Until then, free slots may be meant for a ray in progress
    uint64_t bytes;              // what it counts now
    ARRAY(page *) changed;       // those with changed cells
    bool listed;                 // in the memory's list of changed canvases
    bool drawn;                  // for the store: it is the one that shows, and so needs mipmaps
    page *newest;
    uint64_t created; // a revision that tells it from any earlier canvas of its object
    float dry_at;     // when its last wet paint is dry
} canvas;

// With no pages. NULL when out of memory.
canvas *canvas_create(canvas_memory *memory, const object *object, uint32_t layer);
void canvas_destroy(canvas *canvas);

// NULL if nothing has ever reached the page.
page *canvas_find_page(const canvas *canvas, uint32_t number);
// Adds it, bare, if need be. NULL when out of memory.
page *canvas_need_page(canvas *canvas, uint32_t number);
// The first page to change after this revision, or NULL. The later ones follow through `newer`.
const page *canvas_first_change(const canvas *canvas, uint64_t revision);
// The page's texels within the canvas.
texel_rect canvas_page_rect(const canvas *canvas, uint32_t number);

// A hint that this many pages are about to get texels, which spares moving the canvas several times.
void canvas_expect_pages(canvas *canvas, uint32_t more);
// Gives the page clear texels, and with `finish` a finish, unless it has them. The error names what ran out.
sb_result canvas_allocate(page *page, bool finish, sb_error *error);
// Makes it bare.
void canvas_release(page *page);
// The first notes that the UV pass is about to paint these cells, and the second that the page changed some other way.
void canvas_touch_cells(page *page, uint16_t cells);
void canvas_touch(page *page);

// Moves a canvas that has lost most of its pages to a smaller bank.
void canvas_shrink(canvas *canvas);

// False when out of memory.
bool canvas_save(const page *page, page_snapshot *snapshot);
// NULL makes the page bare.
sb_result canvas_restore(page *page, const page_snapshot *snapshot, sb_error *error);
void canvas_drop_snapshot(canvas_memory *memory, page_snapshot *snapshot);

// Replaces the page's texels.
sb_result canvas_write(page *page, const page_texels *texels, sb_error *error);
