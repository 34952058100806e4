#include "paint/footprint.h"

#include "geometry/texel_map.h"

#include <stdlib.h>

// From a cell's middle to its outermost texels' centres.
#define HALF_CELL ((TEXEL_CELL - 1) / 2.0f)

// Small facets are not worth testing cell by cell; their bounds are taken as they are.
enum { SMALL = 4 };

// What tells whether a cell shows a point of one triangle that is inside the cone.
typedef struct cell_test {
    const coarse_depth *coarse_depth;
    vec2s corners[3];
    vec2s inward[3];  // each edge's unit normal
    vec3s at, dx, dy; // cone space, as a function of the offset from the first corner
} cell_test;

static bool prepare_test(cell_test *test, const cone_cull_target *target, uint32_t triangle) {
    const mesh *mesh = &target->object->shape->surface.mesh;
    const vec2s *c = test->corners;
    vec2s a = glms_vec2_sub(c[1], c[0]), b = glms_vec2_sub(c[2], c[0]);
    float twice = glms_vec2_cross(a, b);
    if (!(fabsf(twice) > 1e-3f * (glms_vec2_norm(a) + glms_vec2_norm(b)) + 1e-6f))
        return false;
    vec3s points[3];
    for (int i = 0; i < 3; i++) {
        points[i] = cone_cull_point(&target->cone, mesh->positions[mesh->triangles[triangle][i]]);
        vec2s edge = glms_vec2_sub(c[(i + 1) % 3], c[i]);
        test->inward[i] = glms_vec2_scale((vec2s){{-edge.y, edge.x}}, copysignf(1, twice) / glms_vec2_norm(edge));
    }
    vec3s first = glms_vec3_sub(points[1], points[0]), second = glms_vec3_sub(points[2], points[0]);
    test->at = points[0];
    test->dx = v3_step(glms_vec3_scale(first, b.y / twice), second, -a.y / twice);
    test->dy = v3_step(glms_vec3_scale(second, a.x / twice), first, -b.x / twice);
    return true;
}

// `reach` is in texels, from the point `at` of cone space.
static bool is_occluded(const cell_test *test, vec3s at, float reach) {
    vec3s extent = glms_vec3_scale(glms_vec3_add(glms_vec3_abs(test->dx), glms_vec3_abs(test->dy)), reach);
    vec3s low = glms_vec3_sub(at, extent), high = glms_vec3_add(at, extent);
    if (!test->coarse_depth->drawn || !(low.z > 1e-18f))
        return false;
    float most_w = 1 / low.z, least_w = 1 / high.z;
    return coarse_depth_hides(
        test->coarse_depth, (vec2s){{low.x * (low.x < 0 ? most_w : least_w), low.y * (low.y < 0 ? most_w : least_w)}},
        (vec2s){{high.x * (high.x > 0 ? most_w : least_w), high.y * (high.y > 0 ? most_w : least_w)}}, most_w);
}

static bool passes(const cell_test *test, int x, int y) {
    vec2s middle = {{((float)x + 0.5f) * TEXEL_CELL, ((float)y + 0.5f) * TEXEL_CELL}};
    float reach = HALF_CELL + 0.25f;
    for (int i = 0; i < 3; i++) {
        float inside = glms_vec2_dot(glms_vec2_sub(middle, test->corners[i]), test->inward[i]);
        float extent = HALF_CELL * (fabsf(test->inward[i].x) + fabsf(test->inward[i].y));
        if (inside < -extent - TEXEL_GUTTER)
            return false;
        if (inside < extent)
            reach = HALF_CELL + TEXEL_GUTTER;
    }
    // |(x, y)| − z is convex, so it is nowhere below its tangent plane at the cell's middle.
    vec2s offset = glms_vec2_sub(middle, test->corners[0]);
    vec3s at = v3_step(v3_step(test->at, test->dx, offset.x), test->dy, offset.y);
    float aside = sqrtf(at.x * at.x + at.y * at.y) + 1e-30f;
    vec3s gradient = v3(at.x / aside, at.y / aside, -1);
    return aside - at.z <
               reach * (fabsf(glms_vec3_dot(gradient, test->dx)) + fabsf(glms_vec3_dot(gradient, test->dy))) &&
           !is_occluded(test, at, reach);
}

// The cells near what is left of a triangle.
static cluster_triangle trim_cells(const surface *surface, const vec2s c[3], const cone_cull_corner *corners,
                                   int count) {
    vec2s low = {{FLT_MAX, FLT_MAX}}, high = {{-FLT_MAX, -FLT_MAX}};
    for (int i = 0; i < count; i++) {
        vec2s mix = corners[i].mix;
        vec2s at = {{c[0].x + (c[1].x - c[0].x) * mix.x + (c[2].x - c[0].x) * mix.y,
                     c[0].y + (c[1].y - c[0].y) * mix.x + (c[2].y - c[0].y) * mix.y}};
        low = glms_vec2_minv(low, at), high = glms_vec2_maxv(high, at);
    }
    cluster_triangle cells = {0};
    cells.left = texel_map_cell(low.x - TEXEL_GUTTER, surface->width);
    cells.top = texel_map_cell(low.y - TEXEL_GUTTER, surface->height);
    cells.right = texel_map_cell(high.x + TEXEL_GUTTER, surface->width);
    cells.bottom = texel_map_cell(high.y + TEXEL_GUTTER, surface->height);
    return cells;
}

static inline void add_cells(footprint *footprint, int cells_x, cluster_triangle cells, const cell_test *test) {
    for (int y = cells.top; y <= cells.bottom; y++)
        for (int x = cells.left; x <= cells.right; x++) {
            uint8_t *listed = &footprint->listed.items[y * cells_x + x];
            if (!*listed && (!test || passes(test, x, y))) {
                *listed = 1;
                footprint->cells.items[footprint->cells.count++] = cell_at(x, y);
            }
        }
}

static inline void add_facet(footprint *footprint, int cells_x, const cone_cull *cone_cull,
                             const coarse_depth *coarse_depth, const cone_cull_target *target, const facet *facet) {
    const shape *shape = target->object->shape;
    cluster_triangle cells = shape->clusters.triangles[facet->item];
    if (cells.right - cells.left + cells.bottom - cells.top <= SMALL) {
        add_cells(footprint, cells_x, cells, NULL);
        return;
    }
    uint32_t triangle = shape->triangles.items[facet->item];
    cell_test test = {.coarse_depth = coarse_depth};
    texel_map_corners(&shape->surface, triangle, test.corners);
    if (facet->trimmed)
        cells = trim_cells(&shape->surface, test.corners, &cone_cull->corners.items[facet->first_corner],
                           facet->corner_count);
    add_cells(footprint, cells_x, cells, prepare_test(&test, target, triangle) ? &test : NULL);
}

bool footprint_find(footprint *footprint, const cone_cull *cone_cull, const coarse_depth *coarse_depth,
                    const cone_cull_target *target) {
    const surface *surface = &target->object->shape->surface;
    int cells_x = (surface->width + TEXEL_CELL - 1) / TEXEL_CELL;
    size_t cells = (size_t)cells_x * (size_t)((surface->height + TEXEL_CELL - 1) / TEXEL_CELL);
    footprint->cells.count = 0;
    if (cells > footprint->listed.count) {
        if (!array_reserve(&footprint->cells, cells) ||
            !array_reserve(&footprint->listed, cells - footprint->listed.count))
            return false;
        memset(footprint->listed.items, 0, footprint->listed.count = cells);
    }
    for (uint32_t i = target->first_facet; i < target->first_facet + target->facet_count; i++)
        if (cone_cull->facets.items[i].front && cone_cull->facets.items[i].corner_count)
            add_facet(footprint, cells_x, cone_cull, coarse_depth, target, &cone_cull->facets.items[i]);
    for (size_t i = 0; i < footprint->cells.count; i++)
        footprint->listed.items[cell_y(footprint->cells.items[i]) * cells_x + cell_x(footprint->cells.items[i])] = 0;
    return true;
}

void footprint_free(footprint *footprint) {
    free(footprint->cells.items);
    free(footprint->listed.items);
    *footprint = (struct footprint){0};
}
