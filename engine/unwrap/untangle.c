#include "unwrap/untangle.h"

#include "base/hash.h"
#include "unwrap/overlap.h"

#include <stdlib.h>

enum { FIRST_SIDE = 1, SECOND_SIDE = 2, MOST_AIMED_CUTS = 6 };

enum {
    MOST_SAMPLES = 300000, // along all the rims; beyond that they are spaced more widely
    FAR_CELLS = 7,         // two samples in touching cells are strangers if they are this far apart on the model
};

// A point on a rim: the first to fall in its cell of a grid over the chart.
typedef struct sample {
    int32_t x, y;
    uint32_t triangle; // plus 1; 0 for a free slot
    vec3s point;
} sample;

typedef struct untangler {
    sheet *sheet;
    uint32_t *rim;
    double cell; // half a gutter
    ARRAY(sample) slots;
} untangler;

static double rim_length(const sheet *sheet, const uint32_t *rim, size_t count) {
    double length = 0;
    for (size_t i = 0; i < count; i++)
        length += flat_distance(sheet->uvs[rim[i]], sheet->uvs[flat_next(rim[i])]);
    return length;
}

// The cell's slot, which may be free. `mask` is the table's size less 1.
static sample *slot_of(untangler *u, size_t mask, int32_t x, int32_t y) {
    sample *slots = u->slots.items;
    size_t at = hash_mix((uint32_t)x, (uint64_t)y << 32) & mask;
    while (slots[at].triangle && (slots[at].x != x || slots[at].y != y))
        at = (at + 1) & mask;
    return slots + at;
}

// Adds a sample, and returns a stranger in its cell or beside it, or NULL.
static const sample *add_sample(untangler *u, size_t mask, const sample *own) {
    for (int32_t i = 0; i < 9; i++) {
        sample *other = slot_of(u, mask, own->x + i % 3 - 1, own->y + i / 3 - 1);
        if (other->triangle && other->triangle != own->triangle &&
            glms_vec3_distance(other->point, own->point) > FAR_CELLS * u->cell)
            return other;
        if (i == 4 && !other->triangle)
            *other = *own;
    }
    return NULL;
}

// The offset makes truncation round down.
static int32_t cell_of(const untangler *u, float value) {
    return (int32_t)(value / u->cell + 1e9 + 0.37);
}

static overlap_verdict find_strangers(untangler *u, size_t rim_count, uint32_t pair[2]) {
    const sheet *sheet = u->sheet;
    size_t size = 16, most = (size_t)(rim_length(sheet, u->rim, rim_count) / u->cell) + rim_count;
    while (size < most * 2)
        size *= 2;
    if (!array_reserve(&u->slots, size))
        return OVERLAP_NO_MEMORY;
    memset(u->slots.items, 0, size * sizeof(sample));
    for (size_t i = 0; i < rim_count; i++) {
        uint32_t from = u->rim[i], to = flat_next(from);
        int steps = (int)(flat_distance(sheet->uvs[from], sheet->uvs[to]) / u->cell) + 1;
        for (int step = 0; step < steps; step++) {
            float along = (float)step / (float)steps;
            vec2s uv = glms_vec2_lerp(sheet->uvs[from], sheet->uvs[to], along);
            sample own = {
                cell_of(u, uv.x), cell_of(u, uv.y), from / 3 + 1,
                glms_vec3_lerp(sheet->points[sheet->corners[from]], sheet->points[sheet->corners[to]], along)};
            const sample *stranger = add_sample(u, size - 1, &own);
            if (stranger) {
                pair[0] = from / 3;
                pair[1] = stranger->triangle - 1;
                return OVERLAP_FOUND;
            }
        }
    }
    return OVERLAP_NONE;
}

static bool is_plane(const sheet *sheet, chart of) {
    vec3s normal = sheet->normals[sheet->order[of.first]];
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        if (glms_vec3_dot(normal, sheet->normals[sheet->order[i]]) < 0.99999f)
            return false;
    return true;
}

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

static overlap_verdict check(untangler *u, chart of, uint32_t pair[2]) {
    const sheet *sheet = u->sheet;
    if (of.count <= 2)
        return OVERLAP_NONE;
    size_t rim_count = sheet_rim(sheet, of, u->rim);
    double slack = slack_of(sheet, of, u->rim, rim_count);
    overlap_def def = {sheet->uvs, sheet->order + of.first, u->rim, of.count, rim_count, slack, slack};
    overlap_verdict verdict = overlap_find(&def, pair);
    return verdict != OVERLAP_NONE || is_plane(sheet, of) ? verdict : find_strangers(u, rim_count, pair);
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
static bool untangle(untangler *u, chart of, int depth) {
    sheet *sheet = u->sheet;
    uint32_t pair[2];
    overlap_verdict verdict = check(u, of, pair);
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
        ok = untangle(u, pieces.items[i], depth + 1);
    free(pieces.items);
    return ok;
}

bool untangle_charts(sheet *sheet, double gutter) {
    untangler u = {.sheet = sheet, .rim = malloc((size_t)sheet->triangle_count * 3 * sizeof(uint32_t))};
    if (!u.rim)
        return false;
    size_t rim_count = sheet_rim(sheet, (chart){0, sheet->triangle_count}, u.rim);
    u.cell = flat_max(gutter / 2, rim_length(sheet, u.rim, rim_count) / MOST_SAMPLES);
    chart_list given = sheet->charts;
    sheet->charts = (chart_list){0};
    bool ok = true;
    for (size_t i = 0; ok && i < given.count; i++)
        ok = untangle(&u, given.items[i], 0);
    free(u.rim);
    free(u.slots.items);
    free(given.items);
    return ok;
}
