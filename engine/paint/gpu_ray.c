#include "paint/gpu_ray.h"

_Static_assert(sizeof(gpu_ray) == 12 * 16, "a gpu_ray is laid out as std140");

static gpu_ray_kind kind_of(const ray *ray, bool stencilled, bool shadowed) {
    if (ray->op != SB_OP_SPRAY || stencilled || ray->spit > 0)
        return GPU_RAY_ANY;
    if (ray->edge > 0 || ray->fan > 0 || ray->grain > 0)
        return shadowed ? GPU_RAY_CAP_SHADOWED : GPU_RAY_CAP;
    return shadowed ? GPU_RAY_PLAIN_SHADOWED : GPU_RAY_PLAIN;
}

static void add_stencil(gpu_ray *gpu_ray, const ray *ray, const stencil *stencil, const pose *pose) {
    vec3s nozzle = pose_local_point(&stencil->pose, ray->from);
    const float scales[] = {1 / stencil->width, -1 / stencil->height, 1}, middles[] = {0.5f, 0.5f, 0};
    for (int i = 0; i < 3; i++)
        gpu_ray->extras[i] =
            glms_vec4(glms_vec3_scale(pose_local_direction(pose, stencil->pose.turn.col[i]), scales[i]),
                      nozzle.raw[i] * scales[i] + middles[i]);
    gpu_ray->stencil_size = (vec2s){{stencil->width, stencil->height}};
    gpu_ray->stencil_pixel = stencil->width / (float)stencil->picture->width;
}

gpu_ray gpu_ray_make(const ray *ray, const cone_cull_target *target, const stage *stage, depth_square square) {
    const cone *cone = &target->cone;
    const pose *pose = &stage->poses.items[target->object->info.index];
    bool stencilled = stage->stencil.picture && ray->op != SB_OP_DRIP;
    vec2s finish = ray_finish(ray);
    // Paint is rounded to 16 bits after each ray. Steps of the golden ratio spread the rounding evenly, so that coats
    // too thin to change a texel still add up.
    uint32_t phase = ray->ordinal * 0x9e3779b9u >> 25;
    gpu_ray made = {
        .origin = cone->origin,
        .range = cone->range,
        .axis = cone->axis,
        .amount = ray->amount / (1 - ray->fan),
        .right = cone->right,
        .dither = ((float)phase + 0.5f) / 128,
        .spread = cone->spread,
        .edge = ray->edge,
        .grain = ray->grain,
        .inks = {glms_vec4_scale(ray_color(ray), UINT16_MAX), {{finish.x * UINT16_MAX, finish.y * UINT16_MAX}}},
        .square = v3((float)square.x, (float)square.y, (float)square.size),
        .seed = ray->seed * 0x9e3779b9u,
        .spit = ray->spit,
        .texel_size = surface_texel_size(&target->object->shape->surface),
        .slack = 4 * FLT_EPSILON * (glms_vec3_norm(cone->origin) + glms_vec3_norm(ray->from)),
        .op = ray->op,
        .kind = kind_of(ray, stencilled, square.size > 0)};
    if (stencilled)
        add_stencil(&made, ray, &stage->stencil, pose);
    if (ray->op == SB_OP_DRIP) {
        made.extras[0] = glms_vec4(glms_vec3_sub(pose_local_point(pose, ray->from), cone->origin), ray->radius);
        made.extras[1] = glms_vec4(pose_local_direction(pose, glms_vec3_sub(ray->to, ray->from)), 0);
    }
    return made;
}
