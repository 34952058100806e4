// The room that a chart and its gutter take, as runs along horizontal bands. Lengths are in the packer's steps.
#pragma once

#include "base/array.h"
#include "unwrap/flat.h"

// The gutter's width in steps. A silhouette has it on its right and above.
enum { SILHOUETTE_GUTTER = 32 };

// A chart as the packer sees it, with its frame's low corner at the origin.
typedef struct outline {
    vec2s size;
    float area;
    uint32_t edge_count;     // 0 for a full rectangle
    const vec2s (*edges)[2]; // closed loops, in any order
} outline;

typedef struct silhouette_run {
    int32_t band, from, to;
} silhouette_run;

typedef struct silhouette {
    uint32_t first, count; // in the store's runs
    int32_t width, bands;  // with the gutter
    float height;          // without
} silhouette;

// Where an edge passes through a band.
typedef struct silhouette_crossing {
    int32_t from, to, winding;
} silhouette_crossing;

// Holds the runs of many silhouettes, and room to work in.
typedef struct silhouette_store {
    ARRAY(silhouette_run) runs;
    ARRAY(silhouette_crossing) crossings;
    ARRAY(uint32_t) ends;
} silhouette_store;

// With `upright`, of the outline turned a quarter, from x towards y. False when out of memory.
bool silhouette_trace(silhouette_store *store, const outline *shape, double scale, int32_t band, bool upright,
                      silhouette *traced);

// The same, turned by half a turn. Its chart now lies against the top of its bands, not the bottom.
bool silhouette_invert(silhouette_store *store, const silhouette *given, silhouette *inverted);

void silhouette_free_store(silhouette_store *store);
