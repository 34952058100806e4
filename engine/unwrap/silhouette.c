#include "unwrap/silhouette.h"

#include <stdlib.h>
#include <string.h>

// Steps. An edge that is this near to a step's or a band's border counts as on it, whichever way it was rounded.
#define NEAR 0.0137

enum { SHORT_LIST = 32 };

typedef struct tracer {
    const outline *shape;
    double scale, band;
    bool upright;
    int32_t bands;
} tracer;

// An edge from its lower end to its upper, and the bands that it reaches with its gutter.
typedef struct climb {
    double x0, y0, x1, y1;
    int32_t winding, first, last;
} climb;

static int32_t step_below(double x) {
    return (int32_t)(x + NEAR);
}

static int32_t step_above(double x) {
    return (int32_t)(x + 1 - NEAR);
}

static int32_t last_band(double y, double band) {
    return (int32_t)((y + SILHOUETTE_GUTTER - NEAR) / band);
}

static climb climb_of(const tracer *t, uint32_t edge) {
    double x[2], y[2];
    for (int end = 0; end < 2; end++) {
        vec2s p = t->shape->edges[edge][end];
        x[end] = (t->upright ? t->shape->size.y - p.y : p.x) * t->scale;
        y[end] = (t->upright ? p.x : p.y) * t->scale;
    }
    int low = y[1] < y[0];
    int32_t last = last_band(y[!low], t->band);
    return (climb){x[low],
                   y[low],
                   x[!low],
                   y[!low],
                   low ? -1 : 1,
                   (int32_t)((y[low] + NEAR) / t->band),
                   last < t->bands ? last : t->bands - 1};
}

// A band shows the chart from a gutter below its bottom up to its top. Windings are counted midway.
static silhouette_crossing cross_band(const climb *c, double slope, double bottom, double top) {
    double from = c->x0, to = c->x1, middle = (bottom + top) / 2;
    if (bottom > c->y0)
        from = c->x0 + (bottom - c->y0) * slope;
    if (top < c->y1)
        to = c->x0 + (top - c->y0) * slope;
    return (silhouette_crossing){step_below(flat_min(from, to)), step_above(flat_max(from, to)) + SILHOUETTE_GUTTER,
                                 c->y0 <= middle && middle < c->y1 ? c->winding : 0};
}

// Lists the crossings band by band, and leaves where each band's end.
static bool list_crossings(silhouette_store *store, const tracer *t) {
    if (!array_reserve(&store->ends, (size_t)t->bands + 1))
        return false;
    uint32_t *ends = memset(store->ends.items, 0, ((size_t)t->bands + 1) * sizeof *ends);
    for (uint32_t edge = 0; edge < t->shape->edge_count; edge++) {
        climb c = climb_of(t, edge);
        for (int32_t band = c.first; band <= c.last; band++)
            ends[band + 1]++;
    }
    for (int32_t band = 0; band < t->bands; band++)
        ends[band + 1] += ends[band];
    if (!array_reserve(&store->crossings, ends[t->bands]) || !array_reserve(&store->runs, ends[t->bands]))
        return false;
    for (uint32_t edge = 0; edge < t->shape->edge_count; edge++) {
        climb c = climb_of(t, edge);
        double slope = c.y1 > c.y0 ? (c.x1 - c.x0) / (c.y1 - c.y0) : 0;
        for (int32_t band = c.first; band <= c.last; band++)
            store->crossings.items[ends[band]++] =
                cross_band(&c, slope, band * t->band - SILHOUETTE_GUTTER, (band + 1) * t->band);
    }
    return true;
}

static int compare_crossings(const void *a, const void *b) {
    return ((const silhouette_crossing *)a)->from - ((const silhouette_crossing *)b)->from;
}

static void sort_crossings(silhouette_crossing *crossings, uint32_t count) {
    if (count > SHORT_LIST) {
        qsort(crossings, count, sizeof *crossings, compare_crossings);
        return;
    }
    for (uint32_t i = 1; i < count; i++)
        for (uint32_t at = i; at > 0 && crossings[at - 1].from > crossings[at].from; at--) {
            silhouette_crossing moved = crossings[at];
            crossings[at] = crossings[at - 1];
            crossings[at - 1] = moved;
        }
}

// A run goes on through a stretch without edges if that is inside the chart, or too narrow for another.
static void add_runs(silhouette_store *store, int32_t band, silhouette_crossing *crossings, uint32_t count) {
    sort_crossings(crossings, count);
    for (uint32_t i = 0; i < count;) {
        silhouette_run run = {band, crossings[i].from, crossings[i].to};
        for (int32_t winding = 0; i < count && (winding != 0 || crossings[i].from <= run.to + SILHOUETTE_GUTTER); i++) {
            winding += crossings[i].winding;
            run.to = crossings[i].to > run.to ? crossings[i].to : run.to;
        }
        store->runs.items[store->runs.count++] = run;
    }
}

bool silhouette_trace(silhouette_store *store, const outline *shape, double scale, int32_t band, bool upright,
                      silhouette *traced) {
    double width = shape->size.raw[upright] * scale, height = shape->size.raw[!upright] * scale;
    tracer t = {shape, scale, band, upright, last_band(height, band) + 1};
    *traced =
        (silhouette){(uint32_t)store->runs.count, 0, step_above(width) + SILHOUETTE_GUTTER, t.bands, (float)height};
    if (shape->edge_count == 0) {
        for (int32_t i = 0; i < t.bands; i++)
            if (!array_push(&store->runs, (silhouette_run){i, 0, traced->width}))
                return false;
    } else {
        if (!list_crossings(store, &t))
            return false;
        for (uint32_t i = 0, start = 0; i < (uint32_t)t.bands; start = store->ends.items[i++])
            add_runs(store, (int32_t)i, store->crossings.items + start, store->ends.items[i] - start);
    }
    traced->count = (uint32_t)store->runs.count - traced->first;
    return true;
}

bool silhouette_invert(silhouette_store *store, const silhouette *given, silhouette *inverted) {
    if (!array_reserve(&store->runs, given->count))
        return false;
    *inverted = *given;
    inverted->first = (uint32_t)store->runs.count;
    for (uint32_t i = given->count; i-- > 0;) {
        silhouette_run run = store->runs.items[given->first + i];
        store->runs.items[store->runs.count++] =
            (silhouette_run){given->bands - 1 - run.band, given->width - run.to, given->width - run.from};
    }
    return true;
}

void silhouette_free_store(silhouette_store *store) {
    free(store->runs.items);
    free(store->crossings.items);
    free(store->ends.items);
}
