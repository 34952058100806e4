#include "unwrap/weld.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memory.h"

#include <stdlib.h>

enum {
    CELL_TOLERANCES = 32, // a side of a cell of the point grid; few points are near enough to a wall to look beyond it
    MAX_COMPARED = 8,     // edges that are compared where very many triangles share one
    SHORT_LIST = 24,
};

typedef struct point_grid {
    const vec3s *points;
    double tolerance, cells_per_unit;
    hash_table cells; // point numbers, by the hash of their cell
} point_grid;

static int64_t cell_of(const point_grid *grid, double value) {
    // The offset makes truncation round down, and keeps round coordinates away from the walls.
    return (int64_t)(value * grid->cells_per_unit + 4294967296.37);
}

static uint64_t hash_cell(int64_t x, int64_t y, int64_t z) {
    return hash_mix((uint64_t)x * 0x9e3779b1u + (uint64_t)y, (uint64_t)z << 30);
}

static uint32_t find_in_cell(const point_grid *grid, uint64_t hash, vec3s p) {
    hash_search search = hash_table_search(&grid->cells, hash);
    for (uint32_t point; hash_table_next(&search, &point);) {
        vec3s q = grid->points[point];
        if (fabsf(p.x - q.x) <= grid->tolerance && fabsf(p.y - q.y) <= grid->tolerance &&
            fabsf(p.z - q.z) <= grid->tolerance)
            return point;
    }
    return PLANAR_NONE;
}

static uint32_t find_or_add(point_grid *grid, uint32_t point) {
    vec3s p = grid->points[point];
    double reach = grid->tolerance;
    for (int64_t x = cell_of(grid, p.x - reach); x <= cell_of(grid, p.x + reach); x++)
        for (int64_t y = cell_of(grid, p.y - reach); y <= cell_of(grid, p.y + reach); y++)
            for (int64_t z = cell_of(grid, p.z - reach); z <= cell_of(grid, p.z + reach); z++) {
                uint32_t found = find_in_cell(grid, hash_cell(x, y, z), p);
                if (found != PLANAR_NONE)
                    return found;
            }
    hash_table_add(&grid->cells, hash_cell(cell_of(grid, p.x), cell_of(grid, p.y), cell_of(grid, p.z)), point);
    return point;
}

uint32_t *weld_points(const vec3s *points, uint32_t count, double tolerance) {
    point_grid grid = {.points = points, .tolerance = tolerance, .cells_per_unit = 1 / (tolerance * CELL_TOLERANCES)};
    uint32_t *numbers = hash_table_reserve(&grid.cells, count) ? memory_calloc(count, sizeof *numbers) : NULL;
    for (uint32_t i = 0; numbers && i < count; i++)
        numbers[i] = find_or_add(&grid, i);
    hash_table_free(&grid.cells);
    return numbers;
}

// An edge is listed under its lower-numbered point, as one word: its other point in the high half, and its corner in
// the low half.
static int compare_edges(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static void sort_edges(uint64_t *edges, size_t count) {
    if (count > SHORT_LIST) {
        qsort(edges, count, sizeof *edges, compare_edges);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint64_t edge = edges[i];
        size_t at = i;
        for (; at > 0 && edges[at - 1] > edge; at--)
            edges[at] = edges[at - 1];
        edges[at] = edge;
    }
}

// Pairs the two free edges of opposite direction that agree best. False if there are no such two.
static bool pair_best(const uint64_t *edges, size_t count, const uint32_t *corners, const vec3s *normals,
                      uint32_t *twins) {
    uint32_t first = PLANAR_NONE, second = PLANAR_NONE;
    float best = -2;
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++) {
            uint32_t a = (uint32_t)edges[i], b = (uint32_t)edges[j];
            if (twins[a] != PLANAR_NONE || twins[b] != PLANAR_NONE || corners[a] == corners[b])
                continue;
            float agreement = normals && count > 2 ? glms_vec3_dot(normals[a / 3], normals[b / 3]) : 0;
            if (agreement > best + 1e-3f)
                best = agreement, first = a, second = b;
        }
    if (first == PLANAR_NONE)
        return false;
    twins[first] = second;
    twins[second] = first;
    return true;
}

static void pair_edges(uint64_t *edges, size_t count, const uint32_t *corners, const vec3s *normals, uint32_t *twins) {
    sort_edges(edges, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && end - start < MAX_COMPARED && edges[end] >> 32 == edges[start] >> 32)
            end++;
        for (size_t left = end - start; left > 1 && pair_best(edges + start, end - start, corners, normals, twins);)
            left -= 2;
    }
}

static bool is_whole(const uint32_t *corners, uint32_t corner) {
    const uint32_t *p = corners + corner - corner % 3;
    return p[0] != p[1] && p[1] != p[2] && p[2] != p[0];
}

// Leaves in `ends` where each point's list ends.
static void list_edges(const uint32_t *corners, uint32_t count, uint32_t point_count, uint32_t *ends, uint64_t *edges) {
    for (uint32_t c = 0; c < count; c++) {
        uint32_t a = corners[c], b = corners[planar_next(c)];
        ends[(a < b ? a : b) + 1] += is_whole(corners, c);
    }
    for (uint32_t p = 0; p < point_count; p++)
        ends[p + 1] += ends[p];
    for (uint32_t c = 0; c < count; c++) {
        uint32_t a = corners[c], b = corners[planar_next(c)];
        if (is_whole(corners, c))
            edges[ends[a < b ? a : b]++] = (uint64_t)(a < b ? b : a) << 32 | c;
    }
}

uint32_t *weld_edges(const uint32_t *corners, uint32_t triangle_count, uint32_t point_count, const vec3s *normals) {
    uint32_t count = triangle_count * 3, *ends = memory_calloc((size_t)point_count + 1, sizeof *ends);
    uint64_t *edges = memory_calloc(count, sizeof *edges);
    uint32_t *twins = ends && edges ? memory_alloc(count * sizeof *twins) : NULL;
    if (twins) {
        memset(twins, 0xff, count * sizeof *twins);
        list_edges(corners, count, point_count, ends, edges);
        for (uint32_t p = 0, start = 0; p < point_count; start = ends[p++])
            pair_edges(edges + start, ends[p] - start, corners, normals, twins);
    }
    memory_free(ends);
    memory_free(edges);
    return twins;
}
