// Bottom-left strip packing: places rasterised charts in a strip of a given width and any height. Each goes as low as
// it can, into other charts' hollows and holes too.
#pragma once

#include "unwrap/chart_raster.h"

enum { STRIP_PACK_GAPS = 31 };

// The free stretches of one row, from left to right. When there are too many, the narrowest is forgotten.
typedef struct strip_pack_row {
    int32_t count, widest;
    struct strip_pack_gap {
        int32_t from, to;
    } gaps[STRIP_PACK_GAPS];
} strip_pack_row;

typedef struct strip_pack {
    int32_t width, row_height; // steps
    ARRAY(strip_pack_row) rows;
    int32_t first_open_row; // the rows below it are full
    int64_t work;           // counts up, in step with the time taken
} strip_pack;

// Where a chart's box has its low corner, after this many quarter turns from x towards y.
typedef struct chart_placement {
    vec2s at;
    int turns;
} chart_placement;

// Empties the strip, keeping its memory. A strip starts zeroed; free `rows.items`.
void strip_pack_clear(strip_pack *strip, int32_t width, int32_t row_height);

// Places the best of a chart's first `turn_count` quarter turns. At least one is no wider than the strip. False when
// out of memory.
bool strip_pack_place(strip_pack *strip, const chart_raster_store *store, const chart_raster *turns, int turn_count,
                      chart_placement *placement);
