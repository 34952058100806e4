#include "unwrap/chart_raster.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// An edge that is within this many steps of a step's or a row's border counts as on it, whichever way it was rounded.
#define NEAR 0.0137

enum { SHORT_LIST = 32 };

typedef struct rasteriser {
    const outline *shape;
    double scale, row_height;
    bool upright;
    int32_t row_count;
} rasteriser;

// An edge from its lower end to its upper, and the rows that it reaches with its gutter.
typedef struct rising_edge {
    double x0, y0, x1, y1;
    int32_t winding, first, last;
} rising_edge;

static int32_t step_below(double x) {
    return (int32_t)(x + NEAR);
}

static int32_t step_above(double x) {
    return (int32_t)(x + 1 - NEAR);
}

static int32_t last_row(double y, double row_height) {
    return (int32_t)((y + CHART_RASTER_GUTTER - NEAR) / row_height);
}

static rising_edge rising_edge_of(const rasteriser *t, uint32_t edge) {
    double x[2], y[2];
    for (int end = 0; end < 2; end++) {
        vec2s p = t->shape->edges[edge][end];
        x[end] = (t->upright ? t->shape->size.y - p.y : p.x) * t->scale;
        y[end] = (t->upright ? p.x : p.y) * t->scale;
    }
    int low = y[1] < y[0];
    int32_t last = last_row(y[!low], t->row_height);
    return (rising_edge){x[low],
                         y[low],
                         x[!low],
                         y[!low],
                         low ? -1 : 1,
                         (int32_t)((y[low] + NEAR) / t->row_height),
                         last < t->row_count ? last : t->row_count - 1};
}

// Finds the span of an edge within a row. A row takes in the chart from a gutter below its bottom up to its top, and
// the winding number is counted halfway up.
static chart_raster_crossing cross_row(const rising_edge *c, double slope, double bottom, double top) {
    double from = c->x0, to = c->x1, middle = (bottom + top) / 2;
    if (bottom > c->y0)
        from = c->x0 + (bottom - c->y0) * slope;
    if (top < c->y1)
        to = c->x0 + (top - c->y0) * slope;
    return (chart_raster_crossing){step_below(planar_min(from, to)),
                                   step_above(planar_max(from, to)) + CHART_RASTER_GUTTER,
                                   c->y0 <= middle && middle < c->y1 ? c->winding : 0};
}

// Lists the crossings row by row, and leaves in the store's `ends` where each row's list ends.
static bool list_crossings(chart_raster_store *store, const rasteriser *t) {
    if (!array_reserve(&store->ends, (size_t)t->row_count + 1))
        return false;
    uint32_t *ends = memset(store->ends.items, 0, ((size_t)t->row_count + 1) * sizeof *ends);
    for (uint32_t edge = 0; edge < t->shape->edge_count; edge++) {
        rising_edge c = rising_edge_of(t, edge);
        for (int32_t row = c.first; row <= c.last; row++)
            ends[row + 1]++;
    }
    for (int32_t row = 0; row < t->row_count; row++)
        ends[row + 1] += ends[row];
    if (!array_reserve(&store->crossings, ends[t->row_count]) || !array_reserve(&store->runs, ends[t->row_count]))
        return false;
    for (uint32_t edge = 0; edge < t->shape->edge_count; edge++) {
        rising_edge c = rising_edge_of(t, edge);
        double slope = c.y1 > c.y0 ? (c.x1 - c.x0) / (c.y1 - c.y0) : 0;
        for (int32_t row = c.first; row <= c.last; row++)
            store->crossings.items[ends[row]++] =
                cross_row(&c, slope, row * t->row_height - CHART_RASTER_GUTTER, (row + 1) * t->row_height);
    }
    return true;
}

static int compare_crossings(const void *a, const void *b) {
    return ((const chart_raster_crossing *)a)->from - ((const chart_raster_crossing *)b)->from;
}

static void sort_crossings(chart_raster_crossing *crossings, uint32_t count) {
    if (count > SHORT_LIST) {
        qsort(crossings, count, sizeof *crossings, compare_crossings);
        return;
    }
    for (uint32_t i = 1; i < count; i++)
        for (uint32_t at = i; at > 0 && crossings[at - 1].from > crossings[at].from; at--) {
            chart_raster_crossing moved = crossings[at];
            crossings[at] = crossings[at - 1];
            crossings[at - 1] = moved;
        }
}

// A run goes on through a stretch without edges if that is inside the chart, or too narrow for another.
static void add_runs(chart_raster_store *store, int32_t row, chart_raster_crossing *crossings, uint32_t count) {
    sort_crossings(crossings, count);
    for (uint32_t i = 0; i < count;) {
        chart_raster_run run = {row, crossings[i].from, crossings[i].to};
        for (int32_t winding = 0; i < count && (winding != 0 || crossings[i].from <= run.to + CHART_RASTER_GUTTER);
             i++) {
            winding += crossings[i].winding;
            run.to = crossings[i].to > run.to ? crossings[i].to : run.to;
        }
        store->runs.items[store->runs.count++] = run;
    }
}

bool chart_raster_draw(chart_raster_store *store, const outline *shape, double scale, int32_t row_height, bool upright,
                       chart_raster *raster) {
    double width = shape->size.raw[upright] * scale, height = shape->size.raw[!upright] * scale;
    rasteriser t = {shape, scale, row_height, upright, last_row(height, row_height) + 1};
    *raster = (chart_raster){(uint32_t)store->runs.count, 0, step_above(width) + CHART_RASTER_GUTTER, t.row_count,
                             (float)height};
    if (shape->edge_count == 0) {
        for (int32_t i = 0; i < t.row_count; i++)
            if (!array_push(&store->runs, (chart_raster_run){i, 0, raster->width}))
                return false;
    } else {
        if (!list_crossings(store, &t))
            return false;
        for (uint32_t i = 0, start = 0; i < (uint32_t)t.row_count; start = store->ends.items[i++])
            add_runs(store, (int32_t)i, store->crossings.items + start, store->ends.items[i] - start);
    }
    raster->count = (uint32_t)store->runs.count - raster->first;
    return true;
}

bool chart_raster_invert(chart_raster_store *store, const chart_raster *given, chart_raster *inverted) {
    if (!array_reserve(&store->runs, given->count))
        return false;
    *inverted = *given;
    inverted->first = (uint32_t)store->runs.count;
    for (uint32_t i = given->count; i-- > 0;) {
        chart_raster_run run = store->runs.items[given->first + i];
        store->runs.items[store->runs.count++] =
            (chart_raster_run){given->row_count - 1 - run.row, given->width - run.to, given->width - run.from};
    }
    return true;
}

void chart_raster_free_store(chart_raster_store *store) {
    memory_free(store->runs.items);
    memory_free(store->crossings.items);
    memory_free(store->ends.items);
}
