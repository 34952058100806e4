#include "painting/ray.h"

#include "base/color.h"

static const sb_op ops[] = {
    [RAY_SPRAY] = SB_OP_SPRAY, [RAY_SPLAT] = SB_OP_SPLAT, [RAY_DRIP] = SB_OP_DRIP,       [RAY_BALL] = SB_OP_BALL,
    [RAY_DECAL] = SB_OP_DECAL, [RAY_FILL] = SB_OP_FILL,   [RAY_PICTURE] = SB_OP_PICTURE, [RAY_FADE] = SB_OP_FADE,
    [RAY_CLEAR] = SB_OP_CLEAR, [RAY_MERGE] = SB_OP_MERGE, [RAY_PAGES] = SB_OP_PAGES,     [RAY_LAYER] = SB_OP_LAYER};

static void read_cone(ray *made, const sb_event *event) {
    made->angle = event->angle;
    made->range = fminf(event->range, 1e16f);
    made->seed = made->kind == RAY_DECAL ? 0 : event->seed;
    made->roll = made->kind == RAY_SPLAT ? 0 : event->roll;
    if (made->kind != RAY_SPRAY)
        return;
    made->amount = fminf(event->amount, 1e32f);
    made->edge = event->edge;
    made->fan = event->fan;
    made->grain = event->grain;
    made->spit = event->spit;
}

ray ray_from_event(const sb_event *event, uint32_t ordinal) {
    uint32_t kind = 0;
    if (event->op == SB_OP_DELETE_LAYER)
        return (ray){.kind = RAY_CLEAR, .flags = RAY_ONE_LAYER};
    while (kind < RAY_LAYER && ops[kind] != event->op)
        kind++;
    if (kind >= RAY_CLEAR)
        return (ray){.kind = kind, .seed = kind == RAY_MERGE ? event->into : 0};
    ray made = {.kind = kind,
                .finish = kind == RAY_FADE ? SB_FINISH_BUFF : event->finish,
                .color = kind == RAY_DECAL || kind == RAY_PICTURE || kind == RAY_FADE ? 0xffffff : event->color,
                .ordinal = ordinal,
                .time = (float)event->time,
                .amount = kind >= RAY_BALL ? event->opacity : 0,
                .flags = kind == RAY_DECAL && event->flip == SB_ON ? RAY_FLIPPED : 0};
    if (!ray_has_cone(&made))
        return made;
    made.from = v3_in(event->from);
    made.axis = v3_unit(v3_in(event->dir));
    if (kind == RAY_DRIP)
        made.to = v3_in(event->to);
    if (kind == RAY_BALL)
        made.edge = event->edge;
    if (kind == RAY_DRIP || kind == RAY_BALL)
        made.radius = event->radius;
    else
        read_cone(&made, event);
    return made;
}

sb_event ray_to_event(const ray *ray) {
    sb_event event = sb_make_event(ray->flags & RAY_ONE_LAYER ? SB_OP_DELETE_LAYER : ops[ray->kind]);
    event.into = ray->kind == RAY_MERGE ? ray->seed : 0;
    if (!ray_is_drawn(ray))
        return event;
    event.flip = ray->flags & RAY_FLIPPED ? SB_ON : SB_KEEP;
    event.time = ray->time;
    event.finish = ray->finish;
    event.color = ray->color;
    event.seed = ray->seed;
    event.from = v3_out(ray->from);
    event.to = v3_out(ray->to);
    event.dir = v3_out(ray->axis);
    event.angle = ray->angle;
    event.amount = event.opacity = ray->amount;
    event.range = ray->range;
    event.edge = ray->edge;
    event.fan = ray->fan;
    event.roll = ray->roll;
    event.grain = ray->grain;
    event.spit = ray->spit;
    event.radius = ray->radius;
    return event;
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
    vec3s axis = ray->kind == RAY_BALL ? v3(0, 0, -1) : ray->axis, level = glms_vec3_cross(axis, v3(0, 1, 0));
    level = v3_unit(glms_vec3_norm2(level) > 1e-8f ? level : glms_vec3_cross(axis, v3(0, 0, -1)));
    float roll = glm_rad(fmodf(ray->roll, 360)), spread = tanf(glm_rad(ray->angle));
    vec3s right = v3_step(glms_vec3_scale(level, cosf(roll)), glms_vec3_cross(axis, level), sinf(roll));
    cone made = {ray->from, right,     glms_vec3_cross(axis, right), axis, {{spread, spread * (1 - ray->fan)}},
                 0,         ray->range};
    if (ray->kind == RAY_DRIP) {
        float reach = glms_vec3_distance(ray->from, ray->to) / 2 + 2.5f * ray->radius;
        made.origin = v3_step(glms_vec3_center(ray->from, ray->to), axis, -2 * reach);
        made.spread = (vec2s){{0.7f, 0.7f}};
        made.range = 3 * reach;
    }
    if (ray->kind == RAY_BALL) {
        made.origin = v3_step(ray->from, axis, -10 * ray->radius);
        made.spread = (vec2s){{0.102f, 0.102f}};
        made.start = 8.99f * ray->radius;
        made.range = 11.01f * ray->radius;
    }
    return made;
}

cone ray_cone_local(const cone *world, const pose *pose) {
    cone local = *world;
    local.origin = pose_local_point(pose, world->origin);
    local.right = pose_local_direction(pose, world->right);
    local.up = pose_local_direction(pose, world->up);
    local.axis = pose_local_direction(pose, world->axis);
    return local;
}

pyramid pyramid_around(const cone *cone) {
    static const float rights[8] = {1, -1}, ups[8] = {0, 0, 1, -1};
    const float x = -1.01f * CONE_WINDOW * cone->spread.x, y = -1.01f * CONE_WINDOW * cone->spread.y;
    const float axes[8] = {x, x, y, y, 1, -1};
    pyramid made = {.origin = cone->origin, .limits = {[4] = cone->range, [5] = -cone->start}};
    for (int i = 0; i < 3; i++)
        for (int side = 0; side < 8; side++) {
            made.normals[i][side] =
                rights[side] * cone->right.raw[i] + ups[side] * cone->up.raw[i] + axes[side] * cone->axis.raw[i];
            made.magnitudes[i][side] = fabsf(made.normals[i][side]);
        }
    return made;
}
