#include "unwrap/unwrap.h"

#include "base/error.h"
#include "unwrap/atlas.h"
#include "unwrap/canvas_size.h"
#include "unwrap/prepare.h"
#include "unwrap/uv_check.h"

#include <stdlib.h>

// Takes the UV set that the policy keeps, if any, as the paint UVs, and frees the others.
static bool choose_uvs(surface *made, sb_uv_policy policy) {
    vec2s **sets = made->mesh.uv_sets;
    uv_fitness reason = UV_MISSING;
    int chosen = -1;
    for (int set = 0; set < MESH_UV_SETS && reason != UV_FIT; set++) {
        uv_fitness result = uv_check(&made->mesh, sets[set]);
        if (result == UV_NO_MEMORY)
            return false;
        if (result == UV_FIT || (reason == UV_MISSING && sets[set]))
            reason = result, chosen = set;
    }
    made->uv_note = uv_check_note(reason);
    made->uvs_kept = policy == SB_UV_KEEP ? chosen >= 0 : policy == SB_UV_AUTO && reason == UV_FIT;
    for (int set = 0; set < MESH_UV_SETS; set++) {
        if (made->uvs_kept && set == chosen)
            made->paint_uvs = sets[set];
        else
            free(sets[set]);
        sets[set] = NULL;
    }
    return true;
}

// Metres of surface to one unit of u and of v, averaged by area. Where every triangle is collapsed, a square's side.
static void measure_lengths(const surface *made, double lengths[2]) {
    double sums[2] = {0, 0}, weight = 0;
    for (uint32_t t = 0; t < made->mesh.triangle_count; t++) {
        const uint32_t *v = made->mesh.triangles[t];
        vec2s uv[3] = {made->paint_uvs[v[0]], made->paint_uvs[v[1]], made->paint_uvs[v[2]]};
        double twice = fabs(planar_cross(uv[0], uv[1], uv[2]));
        if (twice == 0)
            continue;
        planar_triangle shape = planar_triangle_at(made->mesh.positions, v);
        double area = planar_triangle_area(&shape);
        // The mean is of logarithms, so that a few squeezed triangles do not inflate the canvas.
        for (int axis = 0; axis < 2; axis++) {
            double first = (double)uv[1].raw[!axis] - uv[0].raw[!axis];
            double second = (double)uv[2].raw[!axis] - uv[0].raw[!axis];
            double x = shape.base * second - shape.along * first, y = shape.height * first;
            sums[axis] += area * log((x * x + y * y) / (twice * twice)) / 2;
        }
        weight += area;
    }
    for (int axis = 0; axis < 2; axis++)
        lengths[axis] = weight > 0 ? exp(sums[axis] / weight) : sqrt((double)made->area);
}

static void size_kept_canvas(surface *made, const unwrap_def *def) {
    if (def->texture_size > 0) {
        made->width = made->height = def->texture_size;
        return;
    }
    double lengths[2];
    measure_lengths(made, lengths);
    double longest = planar_max(lengths[0], lengths[1]), largest = canvas_size_largest(def->max_size);
    made->limited = longest * def->density > largest * 1.0001;
    double density = made->limited ? largest / longest : def->density;
    made->width = canvas_size_for(lengths[0] * density, def->max_size);
    made->height = canvas_size_for(lengths[1] * density, def->max_size);
}

static bool generate_uvs(const mesh *source, const unwrap_def *def, surface *made) {
    vec2s *corner_uvs = calloc(made->mesh.triangle_count, 3 * sizeof *corner_uvs);
    bool ok = corner_uvs && atlas_generate(source, def, made, corner_uvs) && prepare_seams(made, corner_uvs);
    free(corner_uvs);
    return ok;
}

// UVs that are kept though unfit may cover the canvas many times over; that counts as all of it.
static float share_used(const surface *made) {
    const vec2s *uvs = made->paint_uvs;
    double twice = 0;
    for (uint32_t t = 0; t < made->mesh.triangle_count; t++) {
        const uint32_t *v = made->mesh.triangles[t];
        twice += fabs(planar_cross(uvs[v[0]], uvs[v[1]], uvs[v[2]]));
    }
    return (float)planar_min(twice / 2, 1);
}

static sb_result build(const mesh *source, const unwrap_def *def, surface *made, sb_error *error) {
    TRY(prepare_surface(source, def->scale, made, error));
    if (!choose_uvs(made, def->policy))
        return error_memory(error);
    if (made->uvs_kept)
        size_kept_canvas(made, def);
    else if (!generate_uvs(source, def, made))
        return error_memory(error);
    made->used = share_used(made);
    return SB_OK;
}

sb_result unwrap_surface(const mesh *source, const unwrap_def *def, surface *made, sb_error *error) {
    *made = (surface){0};
    sb_result result = build(source, def, made, error);
    if (result != SB_OK)
        surface_free(made);
    return result;
}
