// The half-edge mesh that is cut into charts. It is welded, and scaled to a size of 1 so that no step depends on the
// model's scale.
#pragma once

#include "base/array.h"
#include "geometry/surface.h"
#include "unwrap/planar.h"

// No step scales any direction of a triangle by more than this, or by less than its inverse.
#define CHART_MESH_STRETCH 1.25

// A run of the mesh's `order`.
typedef struct chart {
    uint32_t first, count;
} chart;

typedef ARRAY(chart) chart_list;

typedef struct chart_mesh {
    uint32_t triangle_count, point_count;
    double metres; // the length of one unit
    double area;
    double thin; // a triangle that is no thicker is a sliver: a chart of its own, drawn this thick
    vec3s *points;

    // For each triangle.
    vec3s *normals; // zero for a sliver
    float *areas;
    uint32_t *order; // chart by chart
    uint32_t *queue; // scratch
    uint8_t *flags;  // scratch, left zero

    // For each corner.
    uint32_t *corners; // its point
    uint32_t *twins;   // the corner whose edge runs back along this one's, or PLANAR_NONE
    uint32_t *links;   // the same, within a chart: a chart is what these connect
    vec2s *uvs;        // in its chart's own plane, counter-clockwise; not owned

    chart_list charts;
} chart_mesh;

// `coarseness` multiplies `thin`. False when out of memory; end the mesh either way.
bool chart_mesh_start(chart_mesh *mesh, const struct mesh *source, vec3s scale, const surface *prepared,
                      double coarseness, vec2s *uvs);
void chart_mesh_end(chart_mesh *mesh);

static inline planar_triangle chart_mesh_triangle(const chart_mesh *mesh, uint32_t triangle) {
    return planar_triangle_at(mesh->points, mesh->corners + triangle * 3);
}

static inline bool chart_mesh_is_sliver(const chart_mesh *mesh, uint32_t triangle) {
    return glms_vec3_norm2(mesh->normals[triangle]) == 0;
}

// Appends the connected pieces of `whole` to `pieces`, and puts each in breadth-first order. False when out of memory.
bool chart_mesh_divide(chart_mesh *mesh, chart whole, chart_list *pieces);

// Lists the charts afresh from the links. False when out of memory.
bool chart_mesh_list_charts(chart_mesh *mesh);

// Writes the chart's corners that have no link, and returns how many. There are at most 3 a triangle.
size_t chart_mesh_boundary(const chart_mesh *mesh, chart of, uint32_t *boundary);

// Segments a mesh into charts by region growing. A region is a set of connected triangles that all face roughly one
// way, so that a projection lays them flat.
// Sets the links and lists the regions as the mesh's charts. Returns each one's direction, which no normal is further
// from than the stretch allows; free it. NULL when out of memory.
vec3s *chart_grow_all(chart_mesh *mesh);

// Lays each region flat: unrolled where it bends only one way, as paper does, and otherwise projected.
// Sets the mesh's UVs, given each chart's direction. A chart may still overlap itself. False when out of memory.
bool chart_flatten_all(chart_mesh *mesh, const vec3s *axes);

// Joins flat charts along straight seams, as a cardboard box is opened out, where the result packs about as well. This
// makes strips of barrels, pipes and boxes.

// The longest chart that suits a square canvas, over the root of the area.
#define CHART_MERGE_SQUARE 1.13

// `gutter` is about what the packer will leave between charts, and no join makes a chart longer than `longest`; both
// are in the mesh's units. Lists the charts afresh. False when out of memory.
bool chart_merge_all(chart_mesh *mesh, double gutter, double longest);

// Cuts apart the charts that overlap themselves, as a spiral ramp does when seen from above, and those in which places
// that are far apart on the model come close enough for paint to bleed between them.
// `gutter` is about what the packer will leave between charts, in the mesh's units. False when out of memory.
bool chart_split_all(chart_mesh *mesh, double gutter);
