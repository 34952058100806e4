#include "unwrap/sheet.h"

#include "unwrap/weld.h"

#include <stdlib.h>
#include <string.h>

// Shares of the model's size. Points this close are one; THIN is a dozen steps of a float UV near 1.
#define WELD 2.5e-7
#define THIN 1.5e-6

// Works from the source's positions, so that a uniform scale changes no bit of the result.
static void place_points(sheet *sheet, const mesh *source, vec3s scale, const uint32_t *sources) {
    box bounds = box_empty();
    for (uint32_t v = 0; v < sheet->point_count; v++)
        bounds = box_add(bounds, source->positions[sources[v]]);
    double largest = glms_vec3_max(glms_vec3_abs(scale)), size = 0, centre[3], factors[3];
    for (int axis = 0; axis < 3; axis++) {
        factors[axis] = scale.raw[axis] / largest;
        centre[axis] = ((double)bounds.low.raw[axis] + bounds.high.raw[axis]) / 2;
        size = flat_max(size, (bounds.high.raw[axis] - centre[axis]) * 2 * fabs(factors[axis]));
    }
    for (uint32_t v = 0; v < sheet->point_count; v++)
        for (int axis = 0; axis < 3; axis++)
            sheet->points[v].raw[axis] =
                (float)((source->positions[sources[v]].raw[axis] - centre[axis]) * factors[axis] / size);
    sheet->metres = size * largest;
}

static void measure_triangles(sheet *sheet, double coarseness) {
    for (uint32_t t = 0; t < sheet->triangle_count; t++) {
        flat_shape shape = sheet_shape(sheet, t);
        sheet->normals[t] = shape.normal;
        sheet->areas[t] = (float)flat_shape_area(&shape);
        sheet->area += sheet->areas[t];
        sheet->order[t] = t;
    }
    sheet->thin = THIN * coarseness * flat_max(1, sqrt(sheet->area));
    for (uint32_t t = 0; t < sheet->triangle_count; t++) {
        if (sheet->areas[t] > sheet->thin) // no edge is longer than 2
            continue;
        flat_shape shape = sheet_shape(sheet, t);
        if (flat_shape_thickness(&shape) <= sheet->thin)
            sheet->normals[t] = v3(0, 0, 0);
    }
}

static bool weld(sheet *sheet, const mesh *prepared, double coarseness) {
    uint32_t *numbers = weld_points(sheet->points, sheet->point_count, WELD);
    if (!numbers)
        return false;
    for (uint32_t c = 0; c < sheet->triangle_count * 3; c++)
        sheet->corners[c] = numbers[prepared->triangles[c / 3][c % 3]];
    free(numbers);
    measure_triangles(sheet, coarseness);
    sheet->twins = weld_edges(sheet->corners, sheet->triangle_count, sheet->point_count, sheet->normals);
    for (uint32_t c = 0; sheet->twins && c < sheet->triangle_count * 3; c++)
        if (sheet->twins[c] != FLAT_NONE && sheet_is_hairline(sheet, c / 3)) {
            sheet->twins[sheet->twins[c]] = FLAT_NONE;
            sheet->twins[c] = FLAT_NONE;
        }
    return sheet->twins != NULL;
}

bool sheet_start(sheet *sheet, const mesh *source, vec3s scale, const surface *prepared, double coarseness,
                 vec2s *uvs) {
    uint32_t count = prepared->mesh.triangle_count;
    *sheet = (struct sheet){.triangle_count = count,
                            .point_count = prepared->mesh.vertex_count,
                            .points = calloc(prepared->mesh.vertex_count, sizeof(vec3s)),
                            .normals = calloc(count, sizeof(vec3s)),
                            .areas = calloc(count, sizeof(float)),
                            .order = calloc(count, sizeof(uint32_t)),
                            .queue = calloc(count, sizeof(uint32_t)),
                            .marks = calloc(count, sizeof(uint8_t)),
                            .corners = calloc(count, 3 * sizeof(uint32_t)),
                            .links = calloc(count, 3 * sizeof(uint32_t)),
                            .uvs = uvs};
    if (!sheet->points || !sheet->normals || !sheet->areas || !sheet->order || !sheet->queue || !sheet->marks ||
        !sheet->corners || !sheet->links)
        return false;
    place_points(sheet, source, scale, prepared->sources);
    return weld(sheet, &prepared->mesh, coarseness);
}

void sheet_end(sheet *sheet) {
    free(sheet->points);
    free(sheet->normals);
    free(sheet->areas);
    free(sheet->order);
    free(sheet->queue);
    free(sheet->marks);
    free(sheet->corners);
    free(sheet->twins);
    free(sheet->links);
    free(sheet->charts.items);
}

bool sheet_divide(sheet *sheet, chart whole, chart_list *pieces) {
    uint32_t *members = sheet->order + whole.first, *queue = sheet->queue, end = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        if (sheet->marks[members[i]])
            continue;
        uint32_t start = end;
        sheet->marks[queue[end++] = members[i]] = 1;
        for (uint32_t at = start; at < end; at++)
            for (uint32_t c = queue[at] * 3; c < queue[at] * 3 + 3; c++)
                if (sheet->links[c] != FLAT_NONE && !sheet->marks[sheet->links[c] / 3])
                    sheet->marks[queue[end++] = sheet->links[c] / 3] = 1;
        if (!array_push(pieces, (chart){whole.first + start, end - start}))
            return false;
    }
    for (uint32_t i = 0; i < whole.count; i++)
        sheet->marks[members[i] = queue[i]] = 0;
    return true;
}

bool sheet_list_charts(sheet *sheet) {
    sheet->charts.count = 0;
    return sheet_divide(sheet, (chart){0, sheet->triangle_count}, &sheet->charts);
}

size_t sheet_rim(const sheet *sheet, chart of, uint32_t *rim) {
    size_t count = 0;
    for (uint32_t i = of.first; i < of.first + of.count; i++)
        for (uint32_t c = sheet->order[i] * 3; c < sheet->order[i] * 3 + 3; c++)
            if (sheet->links[c] == FLAT_NONE)
                rim[count++] = c;
    return count;
}
