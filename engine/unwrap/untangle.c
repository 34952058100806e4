#include "unwrap/untangle.h"

#include "unwrap/overlap.h"

#include <stdlib.h>

enum { FIRST_SIDE = 1, SECOND_SIDE = 2, MOST_AIMED_CUTS = 6 };

// Rounding in the model can make triangles that only touch reach into each other. The slack for that is a share of the
// chart's width, and so of either side of any canvas that holds the chart.
static double slack_of(const sheet *sheet, chart of, const uint32_t *rim, size_t rim_count) {
    flat_box box = flat_box_empty();
    double area = 0;
    for (size_t i = 0; i < rim_count; i++)
        box = flat_box_add(box, sheet->uvs[rim[i]]);
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        area += sheet->areas[sheet->order[i]];
    return 5e-7 * area / flat_distance(box.low, box.high);
}

static overlap_verdict check(const sheet *sheet, chart of, uint32_t *rim, uint32_t pair[2]) {
    if (of.count <= 2)
        return OVERLAP_NONE;
    size_t rim_count = sheet_rim(sheet, of, rim);
    double slack = slack_of(sheet, of, rim, rim_count);
    return overlap_find(&(overlap_def){sheet->uvs, sheet->order + of.first, rim, of.count, rim_count, slack, slack},
                        pair);
}

// Marks each triangle with the one of the pair that is fewer steps away.
static void side_by_nearest(sheet *sheet, const uint32_t pair[2]) {
    uint32_t *queue = sheet->queue, end = 0;
    sheet->marks[queue[end++] = pair[0]] = FIRST_SIDE;
    sheet->marks[queue[end++] = pair[1]] = SECOND_SIDE;
    for (uint32_t at = 0; at < end; at++)
        for (uint32_t c = queue[at] * 3; c < queue[at] * 3 + 3; c++)
            if (sheet->links[c] != FLAT_NONE && !sheet->marks[sheet->links[c] / 3])
                sheet->marks[queue[end++] = sheet->links[c] / 3] = sheet->marks[queue[at]];
}

static void side_by_halves(sheet *sheet, chart of) {
    for (uint32_t i = 0; i < of.count; i++)
        sheet->marks[sheet->order[of.first + i]] = i < of.count / 2 ? FIRST_SIDE : SECOND_SIDE;
}

static void cut_between_sides(sheet *sheet, chart of) {
    const uint32_t *members = sheet->order + of.first;
    for (uint32_t i = 0; i < of.count; i++)
        for (uint32_t c = members[i] * 3; c < members[i] * 3 + 3; c++)
            if (sheet->links[c] != FLAT_NONE && sheet->marks[sheet->links[c] / 3] != sheet->marks[members[i]])
                sheet->links[c] = FLAT_NONE;
    for (uint32_t i = 0; i < of.count; i++)
        sheet->marks[members[i]] = 0;
}

// A cut aimed at the overlap may take off only a little. So after a few, every other cut halves the chart, which keeps
// the depth logarithmic.
static bool untangle(sheet *sheet, chart of, int depth, uint32_t *rim) {
    uint32_t pair[2];
    overlap_verdict verdict = check(sheet, of, rim, pair);
    if (verdict == OVERLAP_NO_MEMORY)
        return false;
    if (verdict == OVERLAP_NONE)
        return array_push(&sheet->charts, of);
    if (verdict == OVERLAP_FOUND && (depth < MOST_AIMED_CUTS || depth % 2))
        side_by_nearest(sheet, pair);
    else
        side_by_halves(sheet, of);
    cut_between_sides(sheet, of);
    chart_list pieces = {0};
    bool ok = sheet_divide(sheet, of, &pieces);
    for (size_t i = 0; ok && i < pieces.count; i++)
        ok = untangle(sheet, pieces.items[i], depth + 1, rim);
    free(pieces.items);
    return ok;
}

bool untangle_charts(sheet *sheet) {
    chart_list given = sheet->charts;
    sheet->charts = (chart_list){0};
    uint32_t *rim = malloc((size_t)sheet->triangle_count * 3 * sizeof *rim);
    bool ok = rim != NULL;
    for (size_t i = 0; ok && i < given.count; i++)
        ok = untangle(sheet, given.items[i], 0, rim);
    free(rim);
    free(given.items);
    return ok;
}
