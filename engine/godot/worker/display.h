// The display: the paint that Godot draws, in one texture of a fixed size. This is that texture's content, and no GL or
// Godot call.
//
// The texture is a run of 32-bit words. Each page of paint has up to five levels of detail, from 64 × 64 texels down
// to 4 × 4, and each level has a fixed number of slots. When a level is short of slots, the pages nearest to the eye
// get them, and the rest are drawn from a coarser level or from their mean colour. A page of one colour needs no slot.
// A page that has no slot for its finest level is kept compressed in system memory.
//
// Each painted object has a table in the texture, with DISPLAY_ENTRY words for a page's paint and as many for its
// finish: one for each level, and then the mean. A level's word has the slot's address ÷ 16 in its low 24 bits, and
// that slot's level plus 1 above them. It is 0 if the mean is to be drawn. addon/spraybake.gdshaderinc reads all this.
#pragma once

#include "base/array.h"
#include "base/deflate.h"
#include "geometry/vector.h"

#include <pthread.h>
#include <spraybake/spraybake.h>

enum { DISPLAY_LEVELS = 5, DISPLAY_ENTRY = DISPLAY_LEVELS + 1, DISPLAY_WIDTH = 128 };

#define DISPLAY_EYE_STEP 0.5f // metres that the eye moves before the pages are ranked again

// One object's part of the display.
typedef struct sheet {
    sb_object object;
    int pages_x, pages_y;
    uint32_t table;      // its address
    struct tile **tiles; // the paint and the finish of each page; NULL where that is one colour
    box *places;         // of each page in the object's space, once they are needed
} sheet;

typedef struct display {
    // The main thread holds the lock while it reads `words`, and clears `changed`.
    pthread_mutex_t lock;
    uint32_t *words;
    bool *changed; // for each layer of the texture
    uint32_t layer_count, layer_height;

    uint32_t table_words;
    ARRAY(sheet *) sheets; // in the order of their tables
    struct {
        ARRAY(uint32_t) vacant; // addresses
        uint32_t count;
    } slots[DISPLAY_LEVELS];
    ARRAY(struct tile *) tiles;
    deflater *deflater;
    bool unsettled; // the slots may not be with the nearest pages
    vec3s eye;
} display;

// It takes at most that many bytes, from 32 MB to 512 MB.
void display_init(display *display, size_t bytes);
// Remove its sheets first.
void display_free(display *display);

// NULL if the tables have no room for it.
sheet *display_add_sheet(display *display, sb_object object, int width, int height);
void display_remove_sheet(display *display, sheet *sheet);
void display_write(display *display, sheet *sheet, const sb_page_change *change);
// Gives the slots to the pages that are nearest to the eye, some at each call. True while there is more to do.
bool display_settle(display *display, const sb_world *world, vec3s eye);
