// Rasterises a chart and its gutter conservatively, into horizontal runs, for the packer.
//
// Lengths are in steps, the packer's whole-number unit. A gutter is always CHART_RASTER_GUTTER steps wide, so a step is
// usually a quarter of a texel. Rows may be many steps high, which keeps the cost independent of the canvas's size.
#pragma once

#include "base/array.h"
#include "unwrap/planar.h"

// The gutter's width in steps. A raster has it on its right and above.
enum { CHART_RASTER_GUTTER = 32 };

// A chart as the packer sees it, with its box's low corner at the origin.
typedef struct outline {
    vec2s size;
    float area;
    uint32_t edge_count;     // 0 for a full rectangle
    const vec2s (*edges)[2]; // closed loops, in any order
} outline;

typedef struct chart_raster_run {
    int32_t row, from, to;
} chart_raster_run;

typedef struct chart_raster {
    uint32_t first, count;    // in the store's runs
    int32_t width, row_count; // with the gutter
    float height;             // without the gutter
} chart_raster;

// Where an edge passes through a row.
typedef struct chart_raster_crossing {
    int32_t from, to, winding;
} chart_raster_crossing;

// Holds the runs of many rasters, and room to work in.
typedef struct chart_raster_store {
    ARRAY(chart_raster_run) runs;
    ARRAY(chart_raster_crossing) crossings;
    ARRAY(uint32_t) ends;
} chart_raster_store;

// Rasterises the outline; with `upright`, after a quarter turn from x towards y. False when out of memory.
bool chart_raster_draw(chart_raster_store *store, const outline *shape, double scale, int32_t row_height, bool upright,
                       chart_raster *raster);

// The same, turned by half a turn. Its chart now lies against the top of its rows, not the bottom.
bool chart_raster_invert(chart_raster_store *store, const chart_raster *given, chart_raster *inverted);

void chart_raster_free_store(chart_raster_store *store);
