// A sheet is the mesh that is being cut into charts: welded, and scaled to a size of 1 so that no step knows its scale.
#pragma once

#include "base/array.h"
#include "geometry/surface.h"
#include "unwrap/flat.h"

// No step scales any direction of a triangle by more than this, or by less than its inverse.
#define SHEET_STRETCH 1.25

// A run of the sheet's `order`.
typedef struct chart {
    uint32_t first, count;
} chart;

typedef ARRAY(chart) chart_list;

typedef struct sheet {
    uint32_t triangle_count, point_count;
    double metres; // to one unit
    double area;
    double thin; // a triangle that is no thicker is a hairline: a chart of its own, drawn this thick
    vec3s *points;

    // For each triangle.
    vec3s *normals; // zero for a hairline
    float *areas;
    uint32_t *order; // chart by chart
    uint32_t *queue; // scratch
    uint8_t *marks;  // scratch, left zero

    // For each corner.
    uint32_t *corners; // its point
    uint32_t *twins;   // the corner whose edge runs back along this one's, or FLAT_NONE
    uint32_t *links;   // the same, within a chart: a chart is what these connect
    vec2s *uvs;        // in its chart's own frame, turning from x to y; borrowed

    chart_list charts;
} sheet;

// `coarseness` multiplies `thin`. False when out of memory; close the sheet either way.
bool sheet_start(sheet *sheet, const mesh *source, vec3s scale, const surface *prepared, double coarseness, vec2s *uvs);
void sheet_end(sheet *sheet);

static inline flat_shape sheet_shape(const sheet *sheet, uint32_t triangle) {
    return flat_shape_at(sheet->points, sheet->corners + triangle * 3);
}

static inline bool sheet_is_hairline(const sheet *sheet, uint32_t triangle) {
    return glms_vec3_norm2(sheet->normals[triangle]) == 0;
}

// Appends the connected pieces of `whole` to `pieces`, and puts each in breadth-first order. False when out of memory.
bool sheet_divide(sheet *sheet, chart whole, chart_list *pieces);

// Lists the charts afresh from the links. False when out of memory.
bool sheet_list_charts(sheet *sheet);

// Writes the chart's corners that have no link, and returns how many. There are at most 3 a triangle.
size_t sheet_rim(const sheet *sheet, chart of, uint32_t *rim);
