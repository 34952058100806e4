#include "unwrap/nest.h"

#include <string.h>

typedef struct nest_gap nest_gap;

void nest_clear(nest *nest, int32_t width, int32_t band) {
    nest->width = width;
    nest->band = band;
    nest->rows.count = 0;
    nest->floor = 0;
}

// The least offset from `x` on at which the run lies in a gap, or -1.
static int32_t slide(const nest_row *row, const silhouette_run *run, int32_t x) {
    int32_t length = run->to - run->from;
    for (const nest_gap *gap = row->gaps; length <= row->widest && gap < row->gaps + row->count; gap++)
        if (gap->to >= x + run->to && gap->to - gap->from >= length)
            return gap->from - run->from > x ? gap->from - run->from : x;
    return -1;
}

// The leftmost place with the silhouette's bottom in this row, or -1. `hard` is the run that stopped the last try,
// which will most likely stop this one.
static int32_t fit_in_row(nest *nest, const silhouette *shape, const silhouette_run *runs, int32_t y, uint32_t *hard) {
    // A stride that is prime to the count visits every run, and meets an obstacle sooner than going band by band.
    uint32_t stride = shape->count % 7 ? 7 % shape->count : 1, at = *hard;
    int32_t x = 0, rows = (int32_t)nest->rows.count;
    for (uint32_t passed = 0; passed < shape->count; passed++) {
        int32_t row = y + runs[at].band, moved = row < rows ? slide(nest->rows.items + row, runs + at, x) : x;
        nest->work++;
        if (moved < 0 || moved + shape->width > nest->width) {
            *hard = at;
            return -1;
        }
        if (moved > x)
            x = moved, passed = 0;
        at += stride;
        at -= at >= shape->count ? shape->count : 0;
    }
    return x;
}

static void remove_gap(nest_row *row, int32_t index) {
    row->count--;
    memmove(row->gaps + index, row->gaps + index + 1, (size_t)(row->count - index) * sizeof *row->gaps);
}

static int32_t gap_width(const nest_row *row, int32_t index) {
    return row->gaps[index].to - row->gaps[index].from;
}

static void occupy(nest_row *row, int32_t from, int32_t to) {
    int32_t index = 0;
    while (index < row->count && row->gaps[index].to < to)
        index++;
    if (index == row->count || row->gaps[index].from > from) // forgotten since the place was found
        return;
    memmove(row->gaps + index + 1, row->gaps + index, (size_t)(row->count++ - index) * sizeof *row->gaps);
    row->gaps[index].to = from;
    row->gaps[index + 1].from = to;
    for (int32_t side = index + 1; side >= index; side--)
        if (gap_width(row, side) < SILHOUETTE_GUTTER)
            remove_gap(row, side);
    int32_t narrowest = 0;
    row->widest = 0;
    for (int32_t i = 0; i < row->count; i++) {
        narrowest = gap_width(row, i) < gap_width(row, narrowest) ? i : narrowest;
        row->widest = gap_width(row, i) > row->widest ? gap_width(row, i) : row->widest;
    }
    if (row->count == NEST_GAPS)
        remove_gap(row, narrowest);
}

static bool settle(nest *nest, const silhouette *shape, const silhouette_run *runs, int32_t x, int32_t y) {
    while (nest->rows.count < (size_t)y + (size_t)shape->bands) {
        if (!array_reserve(&nest->rows, 1))
            return false;
        nest_row *row = nest->rows.items + nest->rows.count++;
        row->count = 1;
        row->widest = nest->width;
        row->gaps[0] = (nest_gap){0, nest->width};
    }
    for (uint32_t i = 0; i < shape->count; i++)
        occupy(nest->rows.items + y + runs[i].band, x + runs[i].from, x + runs[i].to);
    nest->work += 3 * shape->count;
    while ((size_t)nest->floor < nest->rows.count && nest->rows.items[nest->floor].count == 0)
        nest->floor++;
    return true;
}

bool nest_place(nest *nest, const silhouette_store *store, const silhouette *turns, int turn_count, nest_spot *spot) {
    int32_t best_x = 0, best_y = 0, best_top = INT32_MAX;
    int best = 0;
    for (int turn = 0; turn < turn_count; turn++) {
        const silhouette *shape = turns + turn;
        uint32_t hard = shape->count / 2;
        for (int32_t y = nest->floor; shape->width <= nest->width && y + shape->bands <= best_top; y++) {
            int32_t x = fit_in_row(nest, shape, store->runs.items + shape->first, y, &hard);
            if (x < 0)
                continue;
            if (y + shape->bands < best_top || x < best_x)
                best = turn, best_x = x, best_y = y, best_top = y + shape->bands;
            break;
        }
    }
    const silhouette *shape = turns + best;
    float lift = best < 2 ? 0 : (float)(shape->bands * nest->band - SILHOUETTE_GUTTER) - shape->height;
    *spot = (nest_spot){{{(float)best_x, (float)(best_y * nest->band) + (lift > 0 ? lift : 0)}}, best};
    return settle(nest, shape, store->runs.items + shape->first, best_x, best_y);
}
