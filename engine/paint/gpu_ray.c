#include "paint/gpu_ray.h"

_Static_assert(sizeof(gpu_ray) == GPU_RAY_TEXELS * 16, "a ray is whole texels");

gpu_ray_variant gpu_ray_variant_of(const ray_setting *setting) {
    const ray *ray = setting->ray;
    bool shadowed = setting->depth_square.size > 0;
    if (ray->kind >= RAY_BALL)
        return UV_PASS_AREA;
    if (setting->stencil || ray->spit > 0)
        return UV_PASS_ANY;
    if (ray->kind != RAY_SPRAY)
        return shadowed ? UV_PASS_MASK_SHADOWED : UV_PASS_MASK;
    if (ray->edge > 0 || ray->fan > 0 || ray->grain > 0)
        return shadowed ? UV_PASS_CAP_SHADOWED : UV_PASS_CAP;
    return shadowed ? UV_PASS_PLAIN_SHADOWED : UV_PASS_PLAIN;
}

static void add_stencil(gpu_ray *made, const ray *ray, const stencil *stencil, const pose *pose) {
    struct pose card = pose_in(stencil->pose);
    vec3s nozzle = pose_local_point(&card, ray->from);
    const float scales[] = {(ray->flags & RAY_MIRRORED ? -1.0f : 1.0f) / stencil->width, -1 / stencil->height, 1},
                middles[] = {0.5f, 0.5f, 0};
    for (int i = 0; i < 3; i++)
        made->stencil[i] = glms_vec4(glms_vec3_scale(pose_local_direction(pose, card.turn.col[i]), scales[i]),
                                     nozzle.raw[i] * scales[i] + middles[i]);
    made->stencil_size = (vec2s){{stencil->width, stencil->height}};
    made->stencil_pixel = stencil->width / (float)stencil->picture->width;
}

static vec3s square_of(atlas_square square) {
    return v3((float)square.x, (float)square.y, (float)square.size);
}

// A decal's corners touch the cone, whose `up` points down the picture.
static vec4s picture_shape(const gpu_ray *made, const ray_setting *setting, const sb_object_info *info) {
    float width = (float)setting->picture->width, height = (float)setting->picture->height;
    if (made->kind == RAY_PICTURE)
        return (vec4s){{1 / (float)info->width, 1 / (float)info->height,
                        glm_max(width / (float)info->width, height / (float)info->height)}};
    float radius = hypotf(width, height) / 2;
    bool flipped = !(setting->ray->flags & RAY_FLIPPED) != !(setting->ray->flags & RAY_MIRRORED);
    return (vec4s){{(flipped ? -radius : radius) / width, radius / height, radius * made->texel_size / made->spread.x}};
}

static void add_shape(gpu_ray *made, const ray_setting *setting, const cull_target *target) {
    const ray *ray = setting->ray;
    const pose *pose = &target->pose.pose;
    if (ray->kind == RAY_SPLAT)
        made->shape[0] = glms_vec4(square_of(setting->splat_square), 0);
    if (ray->kind == RAY_DRIP || ray->kind == RAY_BALL) {
        vec3s way = ray->kind == RAY_DRIP ? glms_vec3_sub(ray->to, ray->from) : ray->axis;
        made->shape[0] = glms_vec4(glms_vec3_sub(pose_local_point(pose, ray->from), made->origin), ray->radius);
        made->shape[1] = glms_vec4(pose_local_direction(pose, way), 0);
    }
    if (setting->picture)
        made->shape[0] = picture_shape(made, setting, &target->object->info);
}

// Paint is rounded to 16 bits after each ray. Steps of the golden ratio spread the rounding evenly, so that coats too
// thin to change a texel still add up.
static float dither_of(const ray *ray) {
    return ((float)(ray->ordinal * 0x9e3779b9u >> 25) + 0.5f) / 128;
}

static vec4s ink_of(const ray *ray, page_channel channel) {
    vec2s finish = ray_finish(ray);
    return glms_vec4_scale(channel == CHANNEL_PAINT ? ray_color(ray) : (vec4s){{finish.x, finish.y}}, UINT16_MAX);
}

ray_setting gpu_ray_setting(const ray *ray, const stencil *stencil, const picture *picture) {
    return (ray_setting){ray, stencil, picture, .inks = {ink_of(ray, CHANNEL_PAINT), ink_of(ray, CHANNEL_FINISH)}};
}

void gpu_ray_coat(const ray *ray, uint16_t values[CHANNELS][4]) {
    bool locked = ray->flags & RAY_ALPHA_LOCKED;
    float held = locked ? (float)values[CHANNEL_PAINT][3] * (1.0f / UINT16_MAX) : 1;
    for (page_channel channel = 0; channel < CHANNELS; channel++)
        for (int c = 0; c < (locked ? 3 : 4); c++) {
            float value = values[channel][c], ink = ink_of(ray, channel).raw[c] * held;
            values[channel][c] =
                (uint16_t)glm_clamp(floorf(value + (ray->amount * (ink - value) + dither_of(ray))), 0, UINT16_MAX);
        }
}

void gpu_ray_make(gpu_ray *made, const ray_setting *setting, const cull_target *target) {
    const ray *ray = setting->ray;
    const cone *cone = &target->cone;
    *made = (gpu_ray){.origin = cone->origin,
                      .range = cone->range,
                      .axis = cone->axis,
                      .amount = ray->amount / (1 - ray->fan),
                      .right = cone->right,
                      .dither = dither_of(ray),
                      .spread = cone->spread,
                      .farthest = setting->farthest + target->slack,
                      .dry_at = ray_is_wet(ray) ? ray->time + WET_SECONDS : 0,
                      .inks = {setting->inks[CHANNEL_PAINT], setting->inks[CHANNEL_FINISH]},
                      .edge = ray->edge,
                      .grain = ray->grain,
                      .seed = ray->seed * 0x9e3779b9u,
                      .slack = target->slack,
                      .depth_square = square_of(setting->depth_square),
                      .spit = ray->spit,
                      .texel_size = surface_texel_size(&target->object->shape->surface),
                      .kind = ray->kind};
    if (setting->stencil)
        add_stencil(made, ray, setting->stencil, &target->pose.pose);
    add_shape(made, setting, target);
}
