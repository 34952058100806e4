// One try at laying out all the charts, at a given scale and width. Lengths are in the packer's steps.
//
// The largest charts are nested by their silhouettes. Where there are very many, the rest are first put on shelves in
// rectangular bundles, which bounds the number of things to nest.
#pragma once

#include "unwrap/nest.h"

// Which charts go in first.
typedef enum layout_order { LAYOUT_BY_AREA, LAYOUT_BY_HEIGHT, LAYOUT_BY_LENGTH, LAYOUT_ORDERS } layout_order;

// A chart or a bundle.
typedef struct layout_piece {
    vec2s size;
    silhouette turns[4];
    int turn_count;
} layout_piece;

typedef struct layout {
    const outline *outlines;
    uint32_t count, nested_count;
    uint32_t *ranked; // the nested charts, and then the bundled ones by height

    double scale;
    int32_t band;
    ARRAY(layout_piece) pieces;
    ARRAY(uint32_t) bundle_ends; // in `ranked`
    vec2s *shelf_spots;          // by rank: where a bundled chart is in its bundle
    silhouette_store store;

    nest nest;
    ARRAY(nest_spot) spots; // of the pieces
    vec2s size;             // of the last try, with no gutter around it
} layout;

// These are false when out of memory. Close a layout even if opening it failed.
bool layout_open(layout *layout, const outline *outlines, uint32_t count);
void layout_close(layout *layout);

// Makes the pieces, at this many steps to a unit of the outlines.
bool layout_scale(layout *layout, double scale);

// Widens `width` if some piece needs that.
bool layout_try(layout *layout, double width, layout_order order);

// Each chart's place in the last try.
void layout_read(const layout *layout, nest_spot *spots);
