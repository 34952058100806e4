#include "unwrap/patch.h"

#include "unwrap/rank.h"

#include <stdlib.h>

// Cosines. Patches grow to about 41 degrees, and keep the rest, to about 50, for taking in the scraps between them.
#define CORE 0.757f
#define LIMIT ((float)(1.008 / (SHEET_STRETCH * SHEET_STRETCH)))

// A patch with this share of the area and this many triangles is no scrap, and trying to dissolve it is slow.
#define LARGE_SHARE 0.02
enum { LARGE_COUNT = 1000 };

enum { MOST_RECENTRINGS = 3, DISSOLVING_PASSES = 2 };

typedef struct patch {
    vec3s axis;
    uint32_t seed, count; // as it grew; the count is 0 once it is dissolved
} patch;

typedef struct cutter {
    sheet *sheet;
    uint32_t *labels; // each triangle's patch
    uint32_t *taken;  // scratch
    ARRAY(patch) patches;
} cutter;

typedef struct growth {
    uint32_t count; // triangles, which the sheet's queue lists
    double area;
    vec3s mean; // of the normals
} growth;

static uint32_t neighbour(const sheet *sheet, uint32_t corner) {
    return sheet->twins[corner] == FLAT_NONE ? FLAT_NONE : sheet->twins[corner] / 3;
}

// Labels the free triangles around the seed that face along the axis.
static growth grow(cutter *cut, uint32_t seed, vec3s axis) {
    const sheet *sheet = cut->sheet;
    uint32_t *queue = sheet->queue, label = (uint32_t)cut->patches.count;
    growth grown = {0};
    double sum[3] = {0, 0, 0};
    cut->labels[queue[grown.count++] = seed] = label;
    for (uint32_t at = 0; at < grown.count; at++) {
        uint32_t t = queue[at];
        grown.area += sheet->areas[t];
        for (uint32_t i = 0; i < 3; i++) {
            sum[i] += (double)sheet->normals[t].raw[i] * sheet->areas[t];
            uint32_t next = neighbour(sheet, t * 3 + i);
            if (next != FLAT_NONE && cut->labels[next] == FLAT_NONE && glms_vec3_dot(sheet->normals[next], axis) > CORE)
                cut->labels[queue[grown.count++] = next] = label;
        }
    }
    grown.mean = v3_unit(v3((float)sum[0], (float)sum[1], (float)sum[2]));
    return grown;
}

static void set_labels(cutter *cut, const uint32_t *triangles, uint32_t count, uint32_t label) {
    for (uint32_t i = 0; i < count; i++)
        cut->labels[triangles[i]] = label;
}

// Turns the axis to the patch's mean normal for as long as that makes the patch larger.
static bool add_patch(cutter *cut, uint32_t seed) {
    vec3s axis = cut->sheet->normals[seed];
    growth grown = grow(cut, seed, axis);
    for (int i = 0; i < MOST_RECENTRINGS && grown.count > 1 && glms_vec3_dot(grown.mean, axis) < 0.998f; i++) {
        set_labels(cut, cut->sheet->queue, grown.count, FLAT_NONE);
        growth moved = grow(cut, seed, grown.mean);
        if (moved.area < grown.area * 0.999) {
            set_labels(cut, cut->sheet->queue, moved.count, FLAT_NONE);
            grown = grow(cut, seed, axis);
            break;
        }
        axis = grown.mean;
        grown = moved;
    }
    return array_push(&cut->patches, (patch){axis, seed, grown.count});
}

// Lists the patch's triangles in the sheet's queue, and returns how many; or 0 on passing `most`.
static uint32_t list_members(cutter *cut, uint32_t label, uint32_t most) {
    const sheet *sheet = cut->sheet;
    uint32_t *queue = sheet->queue, count = 0;
    sheet->marks[queue[count++] = cut->patches.items[label].seed] = 1;
    for (uint32_t at = 0; at < count && count <= most; at++)
        for (uint32_t c = queue[at] * 3; c < queue[at] * 3 + 3; c++) {
            uint32_t next = neighbour(sheet, c);
            if (next != FLAT_NONE && cut->labels[next] == label && !sheet->marks[next])
                sheet->marks[queue[count++] = next] = 1;
        }
    for (uint32_t i = 0; i < count; i++)
        sheet->marks[queue[i]] = 0;
    return count <= most ? count : 0;
}

// Of the patches beside a triangle, other than its own, the one whose axis suits it best; FLAT_NONE if none does.
static uint32_t best_host(const cutter *cut, uint32_t triangle) {
    uint32_t host = FLAT_NONE;
    float best = LIMIT;
    for (uint32_t c = triangle * 3; c < triangle * 3 + 3; c++) {
        uint32_t next = neighbour(cut->sheet, c);
        if (next == FLAT_NONE || cut->labels[next] == cut->labels[triangle])
            continue;
        float fit = glms_vec3_dot(cut->sheet->normals[triangle], cut->patches.items[cut->labels[next]].axis);
        if (fit > best + 1e-3f)
            best = fit, host = cut->labels[next];
    }
    return host;
}

static void offer(cutter *cut, uint32_t triangle, uint32_t *taken_count) {
    uint32_t host = best_host(cut, triangle);
    if (host != FLAT_NONE)
        cut->labels[cut->taken[(*taken_count)++] = triangle] = host;
}

// Shares a patch out among its neighbours, if between them they can take all of it.
static void dissolve(cutter *cut, uint32_t label) {
    patch *own = &cut->patches.items[label];
    // One that has taken in much more than it began with stays, or a chain of them could take quadratic time.
    uint32_t count = own->count ? list_members(cut, label, own->count * 3 + 32) : 0, taken = 0;
    for (uint32_t i = 0; i < count; i++)
        cut->sheet->marks[cut->sheet->queue[i]] = best_host(cut, cut->sheet->queue[i]) != FLAT_NONE;
    for (uint32_t i = 0; i < count; i++)
        if (cut->sheet->marks[cut->sheet->queue[i]]) {
            cut->sheet->marks[cut->sheet->queue[i]] = 0;
            offer(cut, cut->sheet->queue[i], &taken);
        }
    for (uint32_t at = 0; at < taken; at++)
        for (uint32_t c = cut->taken[at] * 3; c < cut->taken[at] * 3 + 3; c++) {
            uint32_t next = neighbour(cut->sheet, c);
            if (next != FLAT_NONE && cut->labels[next] == label)
                offer(cut, next, &taken);
        }
    if (taken < count)
        set_labels(cut, cut->taken, taken, label);
    else if (count > 0)
        own->count = 0;
}

static bool dissolve_smallest_first(cutter *cut) {
    uint32_t count = (uint32_t)cut->patches.count, *order = calloc(count, sizeof *order);
    float *areas = calloc(count, sizeof *areas);
    for (uint32_t t = 0; areas && t < cut->sheet->triangle_count; t++)
        areas[cut->labels[t]] += cut->sheet->areas[t];
    bool ok = order && areas && rank_descending(areas, count, order);
    for (uint32_t i = count; ok && i-- > 0;)
        if (areas[order[i]] < LARGE_SHARE * cut->sheet->area || cut->patches.items[order[i]].count < LARGE_COUNT)
            dissolve(cut, order[i]);
    free(order);
    free(areas);
    return ok;
}

static bool label_triangles(cutter *cut) {
    sheet *sheet = cut->sheet;
    if (!rank_descending(sheet->areas, sheet->triangle_count, sheet->order))
        return false;
    set_labels(cut, sheet->order, sheet->triangle_count, FLAT_NONE);
    for (uint32_t i = 0; i < sheet->triangle_count; i++)
        if (cut->labels[sheet->order[i]] == FLAT_NONE && !add_patch(cut, sheet->order[i]))
            return false;
    for (int pass = 0; pass < DISSOLVING_PASSES; pass++)
        if (!dissolve_smallest_first(cut))
            return false;
    for (uint32_t c = 0; c < sheet->triangle_count * 3; c++) {
        uint32_t next = neighbour(sheet, c);
        sheet->links[c] = next != FLAT_NONE && cut->labels[next] == cut->labels[c / 3] ? sheet->twins[c] : FLAT_NONE;
    }
    return sheet_list_charts(sheet);
}

vec3s *patch_cut(sheet *sheet) {
    cutter cut = {.sheet = sheet,
                  .labels = calloc(sheet->triangle_count, sizeof(uint32_t)),
                  .taken = calloc(sheet->triangle_count, sizeof(uint32_t))};
    vec3s *axes = cut.labels && cut.taken && label_triangles(&cut) ? calloc(sheet->charts.count, sizeof *axes) : NULL;
    for (size_t i = 0; axes && i < sheet->charts.count; i++)
        axes[i] = cut.patches.items[cut.labels[sheet->order[sheet->charts.items[i].first]]].axis;
    free(cut.labels);
    free(cut.taken);
    free(cut.patches.items);
    return axes;
}
