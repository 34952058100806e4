#include "paint/ray.h"

#include "base/color.h"

ray ray_from_event(const sb_event *event, uint32_t ordinal) {
    ray made = {.op = event->op,
                .finish = event->finish,
                .color = event->color,
                .ordinal = ordinal,
                .from = v3_in(event->from),
                .axis = v3_unit(v3_in(event->dir)),
                .time = (float)event->time};
    if (event->op == SB_OP_DRIP) {
        made.to = v3_in(event->to);
        made.radius = event->radius;
        return made;
    }
    made.angle = event->angle;
    made.range = fminf(event->range, 1e16f);
    made.seed = event->seed;
    if (event->op == SB_OP_SPRAY) {
        made.amount = fminf(event->amount, 1e32f);
        made.edge = event->edge;
        made.fan = event->fan;
        made.roll = event->roll;
        made.grain = event->grain;
        made.spit = event->spit;
    }
    return made;
}

vec4s ray_color(const ray *ray) {
    static const float gold[3] = {1, 0.69f, 0.24f};
    if (ray->finish == SB_FINISH_BUFF)
        return glms_vec4_zero();
    vec4s color = glms_vec4_one();
    for (int c = 0; c < 3; c++)
        color.raw[c] = color_to_linear(color_channel(ray->color, c)) * (ray->finish == SB_FINISH_GOLD ? gold[c] : 1);
    return color;
}

vec2s ray_finish(const ray *ray) {
    static const vec2s finishes[] = {[SB_FINISH_GLOSS] = {{0.85f, 0}},
                                     [SB_FINISH_CHROME] = {{0.86f, 1}},
                                     [SB_FINISH_GOLD] = {{0.68f, 1}},
                                     [SB_FINISH_BUFF] = {{0, 0}}};
    return finishes[ray->finish];
}

cone ray_cone(const ray *ray) {
    vec3s axis = ray->axis, level = glms_vec3_cross(axis, v3(0, 1, 0));
    level = v3_unit(glms_vec3_norm2(level) > 1e-8f ? level : glms_vec3_cross(axis, v3(0, 0, -1)));
    float roll = glm_rad(fmodf(ray->roll, 360)), spread = tanf(glm_rad(ray->angle));
    vec3s right = v3_step(glms_vec3_scale(level, cosf(roll)), glms_vec3_cross(axis, level), sinf(roll));
    cone made = {ray->from, right, glms_vec3_cross(axis, right), axis, {{spread, spread * (1 - ray->fan)}}, ray->range};
    if (ray->op == SB_OP_DRIP) {
        float reach = glms_vec3_distance(ray->from, ray->to) / 2 + 2.5f * ray->radius;
        made.origin = v3_step(glms_vec3_center(ray->from, ray->to), axis, -2 * reach);
        made.spread = (vec2s){{0.7f, 0.7f}};
        made.range = 3 * reach;
    }
    return made;
}

cone ray_cone_local(const cone *world, const pose *pose) {
    return (cone){pose_local_point(pose, world->origin),
                  pose_local_direction(pose, world->right),
                  pose_local_direction(pose, world->up),
                  pose_local_direction(pose, world->axis),
                  world->spread,
                  world->range};
}
