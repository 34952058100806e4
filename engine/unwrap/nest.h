// Nests silhouettes in a strip of a given width and any height: each goes as low as it can, into hollows and holes too.
#pragma once

#include "unwrap/silhouette.h"

enum { NEST_GAPS = 31 };

// The free stretches of one band, from left to right. When there are too many, the narrowest is forgotten.
typedef struct nest_row {
    int32_t count, widest;
    struct nest_gap {
        int32_t from, to;
    } gaps[NEST_GAPS];
} nest_row;

typedef struct nest {
    int32_t width, band; // steps
    ARRAY(nest_row) rows;
    int32_t floor; // the rows below it are full
    int64_t work;  // counts up, in step with the time taken
} nest;

// Where a chart's frame has its low corner, after this many quarter turns from x towards y.
typedef struct nest_spot {
    vec2s at;
    int turns;
} nest_spot;

// Empties the nest, keeping its memory. A nest starts zeroed; free `rows.items`.
void nest_clear(nest *nest, int32_t width, int32_t band);

// Places the best of a chart's first `turn_count` quarter turns. At least one is no wider than the nest. False when out
// of memory.
bool nest_place(nest *nest, const silhouette_store *store, const silhouette *turns, int turn_count, nest_spot *spot);
