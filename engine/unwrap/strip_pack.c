#include "unwrap/strip_pack.h"

#include <string.h>

typedef struct strip_pack_gap strip_pack_gap;

void strip_pack_clear(strip_pack *strip, int32_t width, int32_t row_height) {
    strip->width = width;
    strip->row_height = row_height;
    strip->rows.count = 0;
    strip->first_open_row = 0;
}

// The least offset from `x` on at which the run lies in a gap, or -1.
static int32_t slide(const strip_pack_row *row, const chart_raster_run *run, int32_t x) {
    int32_t length = run->to - run->from;
    for (const strip_pack_gap *gap = row->gaps; length <= row->widest && gap < row->gaps + row->count; gap++)
        if (gap->to >= x + run->to && gap->to - gap->from >= length)
            return gap->from - run->from > x ? gap->from - run->from : x;
    return -1;
}

// The leftmost place with the raster's bottom in this row, or -1. `hard` is the run that stopped the last try,
// which will most likely stop this one.
static int32_t fit_in_row(strip_pack *strip, const chart_raster *shape, const chart_raster_run *runs, int32_t y,
                          uint32_t *hard) {
    // A stride that is prime to the count visits every run, and meets an obstacle sooner than going row by row.
    uint32_t stride = shape->count % 7 ? 7 % shape->count : 1, at = *hard;
    int32_t x = 0, rows = (int32_t)strip->rows.count;
    for (uint32_t passed = 0; passed < shape->count; passed++) {
        int32_t row = y + runs[at].row, moved = row < rows ? slide(strip->rows.items + row, runs + at, x) : x;
        strip->work++;
        if (moved < 0 || moved + shape->width > strip->width) {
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

static void remove_gap(strip_pack_row *row, int32_t index) {
    row->count--;
    memmove(row->gaps + index, row->gaps + index + 1, (size_t)(row->count - index) * sizeof *row->gaps);
}

static int32_t gap_width(const strip_pack_row *row, int32_t index) {
    return row->gaps[index].to - row->gaps[index].from;
}

static void occupy(strip_pack_row *row, int32_t from, int32_t to) {
    int32_t index = 0;
    while (index < row->count && row->gaps[index].to < to)
        index++;
    if (index == row->count || row->gaps[index].from > from) // forgotten since the place was found
        return;
    memmove(row->gaps + index + 1, row->gaps + index, (size_t)(row->count++ - index) * sizeof *row->gaps);
    row->gaps[index].to = from;
    row->gaps[index + 1].from = to;
    for (int32_t side = index + 1; side >= index; side--)
        if (gap_width(row, side) < CHART_RASTER_GUTTER)
            remove_gap(row, side);
    int32_t narrowest = 0;
    row->widest = 0;
    for (int32_t i = 0; i < row->count; i++) {
        narrowest = gap_width(row, i) < gap_width(row, narrowest) ? i : narrowest;
        row->widest = gap_width(row, i) > row->widest ? gap_width(row, i) : row->widest;
    }
    if (row->count == STRIP_PACK_GAPS)
        remove_gap(row, narrowest);
}

static bool occupy_rows(strip_pack *strip, const chart_raster *shape, const chart_raster_run *runs, int32_t x,
                        int32_t y) {
    while (strip->rows.count < (size_t)y + (size_t)shape->row_count) {
        if (!array_reserve(&strip->rows, 1))
            return false;
        strip_pack_row *row = strip->rows.items + strip->rows.count++;
        row->count = 1;
        row->widest = strip->width;
        row->gaps[0] = (strip_pack_gap){0, strip->width};
    }
    for (uint32_t i = 0; i < shape->count; i++)
        occupy(strip->rows.items + y + runs[i].row, x + runs[i].from, x + runs[i].to);
    strip->work += 3 * shape->count;
    while ((size_t)strip->first_open_row < strip->rows.count && strip->rows.items[strip->first_open_row].count == 0)
        strip->first_open_row++;
    return true;
}

bool strip_pack_place(strip_pack *strip, const chart_raster_store *store, const chart_raster *turns, int turn_count,
                      chart_placement *placement) {
    int32_t best_x = 0, best_y = 0, best_top = INT32_MAX;
    int best = 0;
    for (int turn = 0; turn < turn_count; turn++) {
        const chart_raster *shape = turns + turn;
        uint32_t hard = shape->count / 2;
        for (int32_t y = strip->first_open_row; shape->width <= strip->width && y + shape->row_count <= best_top; y++) {
            int32_t x = fit_in_row(strip, shape, store->runs.items + shape->first, y, &hard);
            if (x < 0)
                continue;
            if (y + shape->row_count < best_top || x < best_x)
                best = turn, best_x = x, best_y = y, best_top = y + shape->row_count;
            break;
        }
    }
    const chart_raster *shape = turns + best;
    float lift = best < 2 ? 0 : (float)(shape->row_count * strip->row_height - CHART_RASTER_GUTTER) - shape->height;
    *placement =
        (chart_placement){{{(float)best_x, (float)(best_y * strip->row_height) + (lift > 0 ? lift : 0)}}, best};
    return occupy_rows(strip, shape, store->runs.items + shape->first, best_x, best_y);
}
