#include "paint/footprint.h"

#include "base/avx2_clone.h"
#include "base/memory.h"
#include "paint/gpu_mesh.h"

#include <string.h>

// From a cell's middle to its outermost texels' centres.
#define HALF_CELL ((TEXEL_CELL - 1) / 2.0f)

enum { ACROSS = TEXEL_TILE / TEXEL_CELL, CELLS = ACROSS * ACROSS, WORK_A_STEP = 1024 };

_Static_assert((int)CELLS == WINDOW_BOXES, "a page's cells are tested together");

static const int cell_bits[CELLS] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

// The cells that are being found on one canvas.
typedef struct finder {
    footprint *footprint;
    const cone_cull *cull;
    const coarse_depth *coarse;
    const cull_target *target;
    int pages_x;
    const splat *splat;
    int work; // items and pages so far
    bool failed;
} finder;

typedef struct cell_rect {
    int left, top, right, bottom;
} cell_rect;

// What tells whether a cell shows a point of one triangle that is inside the cone.
typedef struct cell_test {
    vec2s corners[3];
    vec2s inward[3];  // each edge's unit normal
    vec3s at, dx, dy; // cone space, as a function of the offset from the first corner
    float gutter;     // how far outside it its texels may lie
    int seams[3];     // 1 for each edge that is on the border of its chart
    bool may_hide;
} cell_test;

static inline void add_cells(finder *finder, uint32_t page, unsigned cells, uint32_t triangles) {
    footprint *footprint = finder->footprint;
    if (!footprint->mark_numbers[page]) {
        page_mark added = {.target = (uint32_t)(finder->target - finder->cull->targets.items), .page = page};
        if (!array_push(&footprint->marks, added)) {
            finder->failed = true;
            return;
        }
        footprint->mark_numbers[page] = (uint32_t)footprint->marks.count;
    }
    page_mark *mark = &footprint->marks.items[footprint->mark_numbers[page] - 1];
    mark->cells |= (uint16_t)cells;
    mark->triangles |= triangles;
}

// The bits of a page's cells that lie in the rectangle.
static inline unsigned cells_within(cell_rect rect, int page_x, int page_y) {
    int left = rect.left - ACROSS * page_x, right = rect.right - ACROSS * page_x;
    int top = rect.top - ACROSS * page_y, bottom = rect.bottom - ACROSS * page_y;
    unsigned row = 15u << (left > 0 ? left : 0) & 15u >> (right < 3 ? 3 - right : 0);
    return row * 0x1111u & 0xffffu << (top > 0 ? 4 * top : 0) & 0xffffu >> (bottom < 3 ? 12 - 4 * bottom : 0);
}

// It has no branch, as a dense mesh has hundreds of triangles in a cone. Returns the new end of the list of pages.
static inline uint32_t *add_small_cells(footprint *footprint, uint32_t *end, uint32_t page, uint64_t cells) {
    *end = page;
    end += footprint->small_cells[page] == 0;
    footprint->small_cells[page] |= cells;
    return end;
}

static void add_small_triangles(finder *finder, const cull_item *item) {
    footprint *footprint = finder->footprint;
    const triangle_info *infos = cull_triangle_info(finder->target, cull_cluster_start(finder->target, item));
    if (!array_reserve(&footprint->small_pages, CLUSTER_SIZE)) {
        finder->failed = true;
        return;
    }
    uint32_t *next = footprint->small_pages.items + footprint->small_pages.count;
    const cluster_info *cluster = &finder->target->object->shape->topology.clusters[item->place];
    uint32_t left = item->receivers;
    if (cluster->merged && (left & cluster->merged) == cluster->merged) {
        next = add_small_cells(footprint, next, cluster->page, cluster->cells);
        left &= ~cluster->merged;
    }
    for (; left; left &= left - 1)
        next = add_small_cells(footprint, next, infos[__builtin_ctz(left)].page, infos[__builtin_ctz(left)].cells);
    footprint->small_pages.count = (size_t)(next - footprint->small_pages.items);
}

static void merge_small_cells(finder *finder) {
    footprint *footprint = finder->footprint;
    while (footprint->small_pages.count > 0) {
        uint32_t page = footprint->small_pages.items[--footprint->small_pages.count];
        uint64_t cells = footprint->small_cells[page];
        footprint->small_cells[page] = 0;
        for (int i = 0; cells; i++, cells >>= 16)
            if (cells & 0xffff)
                add_cells(finder, page + (uint32_t)(i / 2 * finder->pages_x + i % 2), cells & 0xffff, UINT32_MAX);
    }
}

// False for a triangle that is too thin on the canvas to have a gradient.
static bool prepare_test(cell_test *test, const cull_target *target, uint32_t place) {
    const vec2s *c = test->corners;
    vec2s a = glms_vec2_sub(c[1], c[0]), b = glms_vec2_sub(c[2], c[0]);
    float twice = glms_vec2_cross(a, b);
    if (!(fabsf(twice) > 1e-3f * (glms_vec2_norm(a) + glms_vec2_norm(b)) + 1e-6f))
        return false;
    vec3s points[3];
    cull_triangle_points(target, place, points);
    for (int i = 0; i < 3; i++) {
        vec2s edge = glms_vec2_sub(c[(i + 1) % 3], c[i]);
        test->inward[i] = glms_vec2_scale((vec2s){{-edge.y, edge.x}}, copysignf(1, twice) / glms_vec2_norm(edge));
    }
    const triangle_info *info = cull_triangle_info(target, place);
    test->gutter = info->flags & TRIANGLE_ON_SEAM ? TEXEL_GUTTER : 0.25f;
    for (int i = 0; i < 3; i++)
        test->seams[i] = info->seam_edges >> i & 1;
    vec3s first = glms_vec3_sub(points[1], points[0]), second = glms_vec3_sub(points[2], points[0]);
    test->at = points[0];
    test->dx = v3_step(glms_vec3_scale(first, b.y / twice), second, -a.y / twice);
    test->dy = v3_step(glms_vec3_scale(second, a.x / twice), first, -b.x / twice);
    return true;
}

// A cell's middle in cone space, and how many texels from it the points that the cell shows can be.
typedef struct page_cells {
    float x[CELLS], y[CELLS], z[CELLS], reach[CELLS];
} page_cells;

// The paint lies in a circle of the window. The distance from its cone, |(x, y) − centre·z| − radius·z, is convex, so
// it is nowhere below its tangent plane at a cell's middle. The loop is vectorised.
static unsigned test_page(const cell_test *restrict test, const splat *splat, vec2s origin,
                          page_cells *restrict cells) {
    static const float columns[CELLS] = {8, 24, 40, 56, 8, 24, 40, 56, 8, 24, 40, 56, 8, 24, 40, 56};
    static const float rows[CELLS] = {8, 8, 8, 8, 24, 24, 24, 24, 40, 40, 40, 40, 56, 56, 56, 56};
    const vec2s *n = test->inward, offset = glms_vec2_sub(origin, test->corners[0]);
    const vec3s at = v3_step(v3_step(test->at, test->dx, offset.x), test->dy, offset.y), dx = test->dx, dy = test->dy;
    const float k = splat ? splat->radius : 1, cu = splat ? splat->center.x : 0, cv = splat ? splat->center.y : 0;
    float depths[3]; // how far inside each edge the page's origin lies
    for (int i = 0; i < 3; i++)
        depths[i] = glms_vec2_dot(glms_vec2_sub(origin, test->corners[i]), n[i]);
    const float extents[3] = {HALF_CELL * (fabsf(n[0].x) + fabsf(n[0].y)), HALF_CELL * (fabsf(n[1].x) + fabsf(n[1].y)),
                              HALF_CELL * (fabsf(n[2].x) + fabsf(n[2].y))};
    int passed = 0;
    for (int i = 0; i < CELLS; i++) {
        float a = depths[0] + columns[i] * n[0].x + rows[i] * n[0].y;
        float b = depths[1] + columns[i] * n[1].x + rows[i] * n[1].y;
        float c = depths[2] + columns[i] * n[2].x + rows[i] * n[2].y;
        int outside =
            (a + extents[0] < -test->gutter) | (b + extents[1] < -test->gutter) | (c + extents[2] < -test->gutter);
        // Gutter texels lie beyond a seam, or beyond a corner, where the cell crosses the lines of two edges.
        int past_a = a < extents[0], past_b = b < extents[1], past_c = c < extents[2];
        int in_gutter = (past_a & test->seams[0]) | (past_b & test->seams[1]) | (past_c & test->seams[2]) |
                        (past_a + past_b + past_c > 1);
        float reach = HALF_CELL + 0.25f + (float)in_gutter * test->gutter;
        float x = at.x + dx.x * columns[i] + dy.x * rows[i], y = at.y + dx.y * columns[i] + dy.y * rows[i];
        float z = at.z + dx.z * columns[i] + dy.z * rows[i], du = x - cu * z, dv = y - cv * z;
        float aside = sqrtf(du * du + dv * dv) + 1e-30f, per_aside = 1 / aside;
        float u = du * per_aside, v = dv * per_aside, along_z = k + u * cu + v * cv;
        float change = fabsf(u * dx.x + v * dx.y - along_z * dx.z) + fabsf(u * dy.x + v * dy.y - along_z * dy.z);
        outside |= aside - k * z > reach * change;
        passed |= cell_bits[i] & (outside - 1);
        cells->x[i] = x, cells->y[i] = y, cells->z[i] = z, cells->reach[i] = reach;
    }
    return (unsigned)passed;
}

// Returns a bit for each cell that has a box, as it does not reach back to the nozzle. The loop is vectorised.
static unsigned bound_cells(const cell_test *restrict test, const page_cells *restrict cells,
                            window_boxes *restrict boxes) {
    const vec3s step = glms_vec3_add(glms_vec3_abs(test->dx), glms_vec3_abs(test->dy));
    int bounded = 0;
#pragma GCC unroll 1
    for (int i = 0; i < CELLS; i++) {
        float reach = cells->reach[i], near = cells->z[i] - step.z * reach;
        float most_w = 1 / near, least_w = 1 / (cells->z[i] + step.z * reach);
        float left = cells->x[i] - step.x * reach, right = cells->x[i] + step.x * reach;
        float top = cells->y[i] - step.y * reach, bottom = cells->y[i] + step.y * reach;
        boxes->left[i] = left * (left < 0 ? most_w : least_w), boxes->right[i] = right * (right > 0 ? most_w : least_w);
        boxes->top[i] = top * (top < 0 ? most_w : least_w), boxes->bottom[i] = bottom * (bottom > 0 ? most_w : least_w);
        boxes->most_w[i] = most_w;
        bounded |= cell_bits[i] & -(near > 1e-18f);
    }
    return (unsigned)bounded;
}

static unsigned drop_bare(const finder *finder, const cell_test *test, const page_cells *cells, unsigned passed) {
    window_boxes boxes;
    unsigned bounded = bound_cells(test, cells, &boxes);
    if (test->may_hide)
        passed &= ~coarse_depth_hides_boxes(finder->coarse, &boxes, passed & bounded);
    for (unsigned rest = finder->splat ? passed & bounded : 0; rest; rest &= rest - 1) {
        int i = __builtin_ctz(rest);
        vec2s low = {{boxes.left[i], boxes.top[i]}}, high = {{boxes.right[i], boxes.bottom[i]}};
        passed ^= (unsigned)!splat_may_touch(finder->splat, low, high) << i;
    }
    return passed;
}

// The cells near what clipping left of a triangle.
static cell_rect clipped_cells(const surface *surface, const vec2s c[3], const polygon_corner *corners,
                               uint32_t count) {
    vec2s low = {{FLT_MAX, FLT_MAX}}, high = {{-FLT_MAX, -FLT_MAX}};
    for (uint32_t i = 0; i < count; i++) {
        vec2s mix = corners[i].mix;
        vec2s at = {{c[0].x + (c[1].x - c[0].x) * mix.x + (c[2].x - c[0].x) * mix.y,
                     c[0].y + (c[1].y - c[0].y) * mix.x + (c[2].y - c[0].y) * mix.y}};
        low = glms_vec2_minv(low, at), high = glms_vec2_maxv(high, at);
    }
    return (cell_rect){
        texel_map_cell(low.x - TEXEL_GUTTER, surface->width), texel_map_cell(low.y - TEXEL_GUTTER, surface->height),
        texel_map_cell(high.x + TEXEL_GUTTER, surface->width), texel_map_cell(high.y + TEXEL_GUTTER, surface->height)};
}

AVX2_CLONE static void add_polygon(finder *finder, const cull_item *item) {
    const cull_target *target = finder->target;
    const surface *surface = &target->object->shape->surface;
    cell_test test = {.may_hide = coarse_depth_may_hide(finder->coarse, item->least_w)};
    texel_map_corners(surface, target->clusters->tree.items[item->place], test.corners);
    cell_rect rect = clipped_cells(surface, test.corners, &finder->cull->corners.items[item->first], item->count);
    // Every cell that shows a whole triangle takes paint, and the painter drops those that do not show it.
    bool is_plain = item->is_whole && !test.may_hide && !finder->splat && rect.right - rect.left < ACROSS &&
                    rect.bottom - rect.top < ACROSS;
    bool tested = !is_plain && prepare_test(&test, target, item->place);
    for (int y = rect.top / ACROSS; y <= rect.bottom / ACROSS; y++)
        for (int x = rect.left / ACROSS; x <= rect.right / ACROSS; x++, finder->work++) {
            unsigned passed = cells_within(rect, x, y);
            page_cells cells;
            if (tested)
                passed &= test_page(&test, finder->splat, (vec2s){{(float)(x * TEXEL_TILE), (float)(y * TEXEL_TILE)}},
                                    &cells);
            if (passed && tested && (test.may_hide || finder->splat))
                passed = drop_bare(finder, &test, &cells, passed);
            if (passed)
                add_cells(finder, (uint32_t)(y * finder->pages_x + x), passed,
                          triangle_bit(target->clusters->tree.items[item->place]));
        }
}

static bool cover_pages(footprint *footprint, size_t pages) {
    if (pages <= footprint->pages)
        return true;
    memory_free(footprint->mark_numbers);
    memory_free(footprint->small_cells);
    footprint->mark_numbers = memory_calloc(pages, sizeof *footprint->mark_numbers);
    footprint->small_cells = memory_calloc(pages, sizeof *footprint->small_cells);
    footprint->pages = footprint->mark_numbers && footprint->small_cells ? pages : 0;
    return footprint->pages > 0;
}

static void start_target(finder *finder, const cull_target *target) {
    const surface *surface = &target->object->shape->surface;
    finder->target = target;
    finder->pages_x = texel_map_tiles(surface->width);
    finder->failed =
        !cover_pages(finder->footprint, (size_t)finder->pages_x * (size_t)texel_map_tiles(surface->height));
}

static void finish_marks(footprint *footprint) {
    while (footprint->finished_marks < footprint->marks.count)
        footprint->mark_numbers[footprint->marks.items[footprint->finished_marks++].page] = 0;
}

// The last cone may have been left unfinished.
void footprint_begin(footprint *footprint) {
    while (footprint->small_pages.count > 0)
        footprint->small_cells[footprint->small_pages.items[--footprint->small_pages.count]] = 0;
    finish_marks(footprint);
    footprint->marks.count = footprint->finished_marks = footprint->next_item = 0;
}

bool footprint_step(footprint *footprint, const cone_cull *cull, const coarse_depth *coarse, const splat *splat) {
    finder finder = {.footprint = footprint, .cull = cull, .coarse = coarse, .splat = splat};
    for (; finder.work < WORK_A_STEP && !finder.failed && !footprint_is_done(footprint, cull); finder.work++) {
        const cull_item *item = &cull->items.items[footprint->next_item++];
        if (finder.target != &cull->targets.items[item->target])
            start_target(&finder, &cull->targets.items[item->target]);
        if (item->active && item->receives && !finder.failed)
            (item->is_polygon ? add_polygon : add_small_triangles)(&finder, item);
        if (footprint->next_item == finder.target->first_item + finder.target->item_count) {
            merge_small_cells(&finder);
            finish_marks(footprint);
        }
    }
    return !finder.failed;
}

void footprint_free(footprint *footprint) {
    memory_free(footprint->marks.items);
    memory_free(footprint->mark_numbers);
    memory_free(footprint->small_cells);
    memory_free(footprint->small_pages.items);
    *footprint = (struct footprint){0};
}
