#include "unwrap/judge.h"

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

// The scale at which a fair layout would show the mesh: this many metres to the side of the unit square, or fewer.
static double fair_side(const mesh *mesh) {
    box bounds = box_empty();
    double area = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        bounds = box_add(bounds, mesh->positions[v]);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        flat_shape shape = flat_shape_at(mesh->positions, mesh->triangles[t]);
        area += flat_shape_area(&shape);
    }
    return flat_max(sqrt(area), glms_vec3_max(glms_vec3_sub(bounds.high, bounds.low)));
}

// A triangle that is a hairline on the model too is excused: it shares the texels beside it, and nobody can tell.
static bool has_collapsed(const mesh *mesh, const vec2s *uvs) {
    double side = 0;
    bool any_area = false;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t *v = mesh->triangles[t];
        double thickness = fabs(flat_thickness((vec2s[]){uvs[v[0]], uvs[v[1]], uvs[v[2]]}));
        any_area |= thickness > 0;
        if (thickness > 2 * NOISE)
            continue;
        if (side == 0)
            side = fair_side(mesh);
        flat_shape shape = flat_shape_at(mesh->positions, v);
        double fair = flat_shape_thickness(&shape) / side;
        if (fair > SLACK && thickness < fair / 100)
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
        bool mirrored = flat_cross(uvs[v[0]], uvs[v[1]], uvs[v[2]]) < 0;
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

static overlap_verdict find_overlap(const mesh *mesh, const vec2s *uvs) {
    uint32_t count = mesh->triangle_count, *triangles = malloc(count * sizeof *triangles);
    vec2s *corners = malloc(count * 3 * sizeof *corners);
    uint32_t *rim = triangles && corners ? lay_out(mesh, uvs, corners) : NULL;
    overlap_verdict verdict = OVERLAP_NO_MEMORY;
    if (rim) {
        overlap_def def = {corners, triangles, rim, count, 0, NOISE, SLACK};
        for (uint32_t t = 0; t < count; t++)
            triangles[t] = t;
        for (uint32_t c = 0; c < count * 3; c++)
            if (rim[c] == FLAT_NONE)
                rim[def.rim_count++] = c;
        verdict = overlap_find(&def, (uint32_t[2]){0});
    }
    free(triangles);
    free(corners);
    free(rim);
    return verdict;
}

static bool exceeds_square(const mesh *mesh, const vec2s *uvs) {
    double twice = 0;
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        twice += fabs(flat_cross(uvs[mesh->triangles[t][0]], uvs[mesh->triangles[t][1]], uvs[mesh->triangles[t][2]]));
    return twice / 2 > 1.01;
}

judge_verdict judge_uvs(const mesh *mesh, const vec2s *uvs) {
    if (!uvs)
        return JUDGE_MISSING;
    if (leaves_square(mesh, uvs))
        return JUDGE_OUTSIDE;
    if (has_collapsed(mesh, uvs))
        return JUDGE_COLLAPSED;
    if (exceeds_square(mesh, uvs))
        return JUDGE_OVERLAP;
    overlap_verdict verdict = find_overlap(mesh, uvs);
    return verdict == OVERLAP_NONE ? JUDGE_FIT : verdict == OVERLAP_NO_MEMORY ? JUDGE_NO_MEMORY : JUDGE_OVERLAP;
}

const char *judge_note(judge_verdict verdict) {
    switch (verdict) {
    case JUDGE_MISSING:
        return "the mesh has no UVs";
    case JUDGE_OUTSIDE:
        return "its UVs go outside the unit square";
    case JUDGE_COLLAPSED:
        return "its UVs are collapsed to lines or points";
    case JUDGE_OVERLAP:
        return "its UVs overlap";
    default:
        return "";
    }
}
