#include "unwrap/uv_check.h"

#include "unwrap/overlap.h"
#include "unwrap/weld.h"

#include <stdlib.h>

// In UV units. NOISE is what a few roundings to float, or six decimals in a text file, can do. SLACK is under a fifth
// of a texel on the largest canvas.
#define NOISE 2e-6
#define SLACK 2e-5
#define BORDER 1e-4f

static bool leaves_square(const mesh *mesh, const vec2s *uvs) {
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (uvs[v].x < -BORDER || uvs[v].y < -BORDER || uvs[v].x > 1 + BORDER || uvs[v].y > 1 + BORDER)
            return true;
    return false;
}

// The most metres of surface that a reasonable layout would put along the side of the unit square.
static double expected_side(const mesh *mesh) {
    box bounds = box_empty();
    double area = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        bounds = box_add(bounds, mesh->positions[v]);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        planar_triangle shape = planar_triangle_at(mesh->positions, mesh->triangles[t]);
        area += planar_triangle_area(&shape);
    }
    return planar_max(sqrt(area), glms_vec3_max(glms_vec3_sub(bounds.high, bounds.low)));
}

// A triangle that is a sliver on the model too is excused: it shares the texels beside it, and nobody can tell.
static bool has_collapsed(const mesh *mesh, const vec2s *uvs) {
    double side = 0;
    bool any_area = false;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *v = mesh->triangles[t];
        double thickness = fabs(planar_thickness((vec2s[]){uvs[v[0]], uvs[v[1]], uvs[v[2]]}));
        any_area |= thickness > 0;
        if (thickness > 2 * NOISE)
            continue;
        if (side == 0)
            side = expected_side(mesh);
        planar_triangle shape = planar_triangle_at(mesh->positions, v);
        double expected = planar_triangle_thickness(&shape) / side;
        if (expected > SLACK && thickness < expected / 100)
            return true;
    }
    return !any_area;
}

// Lists every corner's UV, with mirrored triangles turned round, and returns the neighbours in UV space.
static uint32_t *lay_out(const mesh *mesh, const vec2s *uvs, vec2s *corners) {
    vec3s *points = malloc(mesh->vertex_count * sizeof *points);
    for (uint32_t v = 0; points && v < mesh->vertex_count; v++)
        points[v] = v3(uvs[v].x, uvs[v].y, 0);
    uint32_t *numbers = points ? weld_points(points, mesh->vertex_count, NOISE / 8) : NULL;
    free(points);
    uint32_t *welded = numbers ? calloc(mesh->triangle_count, 3 * sizeof *welded) : NULL;
    for (uint32_t t = 0; welded && t < mesh->triangle_count; t++) {
        const uint32_t *v = mesh->triangles[t];
        bool mirrored = planar_cross(uvs[v[0]], uvs[v[1]], uvs[v[2]]) < 0;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t vertex = v[mirrored ? 2 - i : i];
            corners[t * 3 + i] = uvs[vertex];
            welded[t * 3 + i] = numbers[vertex];
        }
    }
    free(numbers);
    uint32_t *twins = welded ? weld_edges(welded, mesh->triangle_count, mesh->vertex_count, NULL) : NULL;
    free(welded);
    return twins;
}

static overlap_result find_overlap(const mesh *mesh, const vec2s *uvs) {
    uint32_t count = mesh->triangle_count, *triangles = malloc(count * sizeof *triangles);
    vec2s *corners = malloc(count * 3 * sizeof *corners);
    uint32_t *boundary = triangles && corners ? lay_out(mesh, uvs, corners) : NULL;
    overlap_result result = OVERLAP_NO_MEMORY;
    if (boundary) {
        overlap_def def = {corners, triangles, boundary, count, 0, NOISE, SLACK};
        for (uint32_t t = 0; t < count; t++)
            triangles[t] = t;
        for (uint32_t c = 0; c < count * 3; c++)
            if (boundary[c] == PLANAR_NONE)
                boundary[def.boundary_count++] = c;
        result = overlap_find(&def, (uint32_t[2]){0});
    }
    free(triangles);
    free(corners);
    free(boundary);
    return result;
}

static bool exceeds_square(const mesh *mesh, const vec2s *uvs) {
    double twice = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        twice += fabs(planar_cross(uvs[mesh->triangles[t][0]], uvs[mesh->triangles[t][1]], uvs[mesh->triangles[t][2]]));
    return twice / 2 > 1.01;
}

uv_fitness uv_check(const mesh *mesh, const vec2s *uvs) {
    if (!uvs)
        return UV_MISSING;
    if (leaves_square(mesh, uvs))
        return UV_OUTSIDE;
    if (has_collapsed(mesh, uvs))
        return UV_COLLAPSED;
    if (exceeds_square(mesh, uvs))
        return UV_OVERLAP;
    overlap_result result = find_overlap(mesh, uvs);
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
    default:
        return "";
    }
}
