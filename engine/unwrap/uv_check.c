#include "unwrap/uv_check.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "unwrap/overlap.h"
#include "unwrap/weld.h"

// In UV units. NOISE is what a few roundings to float, or six decimals in a text file, can do. SLACK is under a fifth
// of a texel on a canvas of 8,192.
#define NOISE 2e-6
#define SLACK 2e-5

// The share of the surface that may be collapsed, and the share that may have its texels in common with another part.
#define COLLAPSED_SHARE 1e-4
#define OVERLAP_SHARE 8e-5

enum { MAX_OVERLAPS = 1 << 16 };

static bool leaves_square(const mesh *mesh, const vec2s *uvs) {
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (!uv_check_is_inside(uvs[v]))
            return true;
    return false;
}

static double surface_area(const mesh *mesh, uint32_t triangle) {
    planar_triangle shape = planar_triangle_at(mesh->positions, mesh->triangles[triangle]);
    return planar_triangle_area(&shape);
}

// The most metres of surface that a reasonable layout would put along the side of the unit square.
static double expected_side(const mesh *mesh, double area) {
    box bounds = box_empty();
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        bounds = box_add(bounds, mesh->positions[v]);
    return planar_max(sqrt(area), glms_vec3_max(glms_vec3_sub(bounds.high, bounds.low)));
}

// A triangle that is a sliver on the model too is excused: it shares the texels beside it, and nobody can tell.
static bool has_collapsed(const mesh *mesh, const vec2s *uvs, double area) {
    double side = 0, allowed = COLLAPSED_SHARE * area;
    bool any_area = false;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *v = mesh->triangles[t];
        double thickness = fabs(planar_thickness((vec2s[]){uvs[v[0]], uvs[v[1]], uvs[v[2]]}));
        any_area |= thickness > 0;
        if (thickness > 2 * NOISE)
            continue;
        if (side == 0)
            side = expected_side(mesh, area);
        planar_triangle shape = planar_triangle_at(mesh->positions, v);
        double expected = planar_triangle_thickness(&shape) / side;
        if (expected > SLACK && thickness < expected / 100 && (allowed -= planar_triangle_area(&shape)) < 0)
            return true;
    }
    return !any_area;
}

// Lists every corner's UV, with mirrored triangles turned round, and returns the neighbours in UV space.
static uint32_t *lay_out(const mesh *mesh, const vec2s *uvs, vec2s *corners) {
    vec3s *points = memory_alloc(mesh->vertex_count * sizeof *points);
    for (uint32_t v = 0; points && v < mesh->vertex_count; v++)
        points[v] = v3(uvs[v].x, uvs[v].y, 0);
    uint32_t *numbers = points ? weld_points(points, mesh->vertex_count, NOISE / 8) : NULL;
    memory_free(points);
    uint32_t *welded = numbers ? memory_calloc(mesh->triangle_count, 3 * sizeof *welded) : NULL;
    for (uint32_t t = 0; welded && t < mesh->triangle_count; t++) {
        const uint32_t *v = mesh->triangles[t];
        bool mirrored = planar_cross(uvs[v[0]], uvs[v[1]], uvs[v[2]]) < 0;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t vertex = v[mirrored ? 2 - i : i];
            corners[t * 3 + i] = uvs[vertex];
            welded[t * 3 + i] = numbers[vertex];
        }
    }
    memory_free(numbers);
    uint32_t *twins = welded ? weld_edges(welded, mesh->triangle_count, mesh->vertex_count, NULL) : NULL;
    memory_free(welded);
    return twins;
}

// Adds up the overlaps that a search finds.
typedef struct overlap_budget {
    const mesh *mesh;
    const vec2s *corners;
    double surface_left, uv_left; // areas
    hash_table seen;              // each pair's higher triangle, by the hash of its lower
} overlap_budget;

static bool tolerate_overlap(void *user, uint32_t first, uint32_t second) {
    overlap_budget *budget = user;
    uint32_t lower = first < second ? first : second, higher = first < second ? second : first;
    uint64_t hash = hash_mix(lower, (uint64_t)higher << 32);
    hash_search search = hash_table_search(&budget->seen, hash);
    for (uint32_t known; hash_table_next(&search, &known);)
        if (known == higher)
            return true;
    const vec2s *p = budget->corners + first * 3, *q = budget->corners + second * 3;
    double common = overlap_area(p, q);
    budget->uv_left -= common;
    if (common > 0)
        budget->surface_left -= 2 * common *
                                planar_max(surface_area(budget->mesh, first) / planar_cross(p[0], p[1], p[2]),
                                           surface_area(budget->mesh, second) / planar_cross(q[0], q[1], q[2]));
    return budget->uv_left >= 0 && budget->surface_left >= 0 && budget->seen.count < MAX_OVERLAPS &&
           hash_table_add(&budget->seen, hash, higher);
}

static overlap_result find_overlap(const mesh *mesh, const vec2s *uvs, double area, double uv_area) {
    uint32_t count = mesh->triangle_count, *triangles = memory_alloc(count * sizeof *triangles);
    vec2s *corners = memory_alloc(count * 3 * sizeof *corners);
    uint32_t *boundary = triangles && corners ? lay_out(mesh, uvs, corners) : NULL;
    overlap_result result = OVERLAP_NO_MEMORY;
    if (boundary) {
        overlap_budget budget = {mesh, corners, OVERLAP_SHARE * area, OVERLAP_SHARE * uv_area, {0}};
        overlap_def def = {corners, triangles, boundary, count, 0, NOISE, SLACK, tolerate_overlap, &budget};
        for (uint32_t t = 0; t < count; t++)
            triangles[t] = t;
        for (uint32_t c = 0; c < count * 3; c++)
            if (boundary[c] == PLANAR_NONE)
                boundary[def.boundary_count++] = c;
        result = overlap_find(&def, (uint32_t[2]){0});
        hash_table_free(&budget.seen);
    }
    memory_free(triangles);
    memory_free(corners);
    memory_free(boundary);
    return result;
}

uv_fitness uv_check(const mesh *mesh, const vec2s *uvs) {
    if (!uvs)
        return UV_MISSING;
    if (leaves_square(mesh, uvs))
        return UV_OUTSIDE;
    double area = 0, uv_area = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *v = mesh->triangles[t];
        area += surface_area(mesh, t);
        uv_area += fabs(planar_cross(uvs[v[0]], uvs[v[1]], uvs[v[2]])) / 2;
    }
    if (has_collapsed(mesh, uvs, area))
        return UV_COLLAPSED;
    if (uv_area > 1.01)
        return UV_OVERLAP;
    overlap_result result = find_overlap(mesh, uvs, area, uv_area);
    return result == OVERLAP_NONE ? UV_FIT : result == OVERLAP_NO_MEMORY ? UV_NO_MEMORY : UV_OVERLAP;
}

const char *uv_check_note(uv_fitness result) {
    switch (result) {
    case UV_MISSING:
        return "the mesh has no UVs";
    case UV_OUTSIDE:
        return "its UVs go outside the unit square";
    case UV_COLLAPSED:
        return "its UVs are collapsed to lines or points";
    case UV_OVERLAP:
        return "its UVs overlap";
    case UV_CRAMPED:
        return "its UVs fill only a corner of the unit square, which a texture transform enlarges";
    default:
        return "";
    }
}
