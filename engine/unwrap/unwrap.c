#include "unwrap/unwrap.h"

#include "base/error.h"
#include "base/memory.h"
#include "unwrap/planar.h"
#include "unwrap/steps.h"

static bool generate_uvs(const mesh *source, const unwrap_def *def, surface *made) {
    vec2s *corner_uvs = memory_calloc(made->mesh.triangle_count, 3 * sizeof *corner_uvs);
    unwrap_def raised = *def;
    double finest = 0;
    if (def->texture_size <= 0)
        made->coarser_than_textures = !texture_density_per_metre(&made->mesh, def, made->area, &finest);
    raised.density = fmaxf(def->density, (float)finest);
    bool ok = corner_uvs && atlas_generate(source, &raised, made, corner_uvs) && prepare_seams(made, corner_uvs);
    memory_free(corner_uvs);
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
    if (!uv_keep(made, def) || (!made->uvs_kept && !generate_uvs(source, def, made)))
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
