// One try at laying out all the charts, at a given scale and width. Lengths are in steps: see chart_raster.h.
//
// The largest charts are packed one by one, by their outlines. Where there are very many, the rest are first shelf-
// packed into rectangular blocks, which bounds the number of pieces for the strip packer.
#pragma once

#include "unwrap/strip_pack.h"

// Which charts go in first.
typedef enum layout_order { LAYOUT_BY_AREA, LAYOUT_BY_HEIGHT, LAYOUT_BY_LENGTH, LAYOUT_ORDERS } layout_order;

// A chart or a block.
typedef struct layout_piece {
    vec2s size;
    chart_raster turns[4];
    int turn_count;
} layout_piece;

typedef struct layout {
    const outline *outlines;
    uint32_t count, single_count;
    uint32_t *sorted; // the single charts, and then those in blocks by height

    double scale;
    int32_t row_height;
    ARRAY(layout_piece) pieces;
    ARRAY(uint32_t) block_ends; // in `sorted`
    vec2s *shelf_positions;     // in the order of `sorted`: where a chart is in its block
    chart_raster_store store;

    strip_pack strip;
    ARRAY(chart_placement) placements; // of the pieces
    vec2s size;                        // of the last try, with no gutter around it
} layout;

// These are false when out of memory. Close a layout even if opening it failed.
bool layout_open(layout *layout, const outline *outlines, uint32_t count);
void layout_close(layout *layout);

// Makes the pieces, at this many steps to a unit of the outlines.
bool layout_scale(layout *layout, double scale);

// Widens `width` if some piece needs that.
bool layout_try(layout *layout, double width, layout_order order);

// Each chart's place in the last try.
void layout_read(const layout *layout, chart_placement *placements);
