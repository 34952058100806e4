#include "effects/figures.h"

#include "base/basics.h"

// Metres, at life size.
#define TALLEST_EYE 1.62f
#define LOWEST_EYE 0.9f
#define UPPER_ARM 0.33f // and the forearm
#define THIGH 0.44f     // and the shin
#define TOO_NEAR 0.45f  // a figure whose head is this near the eye would fill the view

enum { PARTICLES = 192, COLLIDERS = 64 };

static const vec3s trousers = {{0.2f, 0.24f, 0.33f}}, dark = {{0.13f, 0.13f, 0.15f}}, pale = {{0.85f, 0.85f, 0.82f}};

typedef struct painter {
    const GladGLContext *gl;
    const can_model *model;
    mat4s view;
    float scale, light;
} painter;

static void draw_part(const painter *painter, can_model_part part, mat4s place, vec3s size, vec3s color) {
    viewmodel_draw_part(painter->gl, part, glms_mat4_mul(painter->view, place), size,
                        glms_vec3_scale(color, painter->light));
}

// Its Y axis points along `up`, and its -Z as near to `ahead` as that allows.
static mat4s place_at(vec3s point, vec3s up, vec3s ahead) {
    up = glms_vec3_normalize(up);
    vec3s right = glms_vec3_cross(ahead, up);
    right = glms_vec3_normalize(glms_vec3_norm(right) > 1e-3f ? right : glms_vec3_ortho(up));
    return (mat4s){
        .col = {glms_vec4(right, 0), glms_vec4(up, 0), glms_vec4(glms_vec3_cross(right, up), 0), glms_vec4(point, 1)}};
}

static void draw_ball(const painter *painter, mat4s place, vec3s radii, vec3s color) {
    draw_part(painter, painter->model->ball, place, glms_vec3_scale(radii, painter->scale), color);
}

static void draw_bone(const painter *painter, vec3s from, vec3s to, float radius, vec3s color) {
    float size = radius * painter->scale;
    draw_part(painter, painter->model->limb, place_at(from, glms_vec3_sub(to, from), GLMS_ZUP),
              (vec3s){{size, glms_vec3_distance(from, to), size}}, color);
    draw_ball(painter, glms_translate_make(from), glms_vec3_broadcast(radius), color);
}

// Two bones of one length, whose joint points towards `bend`.
static void draw_limb(const painter *painter, vec3s from, vec3s to, float bone, vec3s bend, float radius, vec3s color) {
    vec3s way = glms_vec3_normalize(glms_vec3_sub(to, from));
    float out = sqrtf(fmaxf(0, glm_pow2(bone * painter->scale) - glms_vec3_distance2(from, to) / 4));
    vec3s joint = vec_along(glms_vec3_center(from, to),
                            glms_vec3_normalize(vec_along(bend, way, -glms_vec3_dot(bend, way))), out);
    draw_bone(painter, from, joint, radius, color);
    draw_bone(painter, joint, to, 0.85f * radius, color);
}

// A hood, goggles and a respirator.
static void draw_head(const painter *painter, const effects_figure *figure, vec3s right, vec3s coat) {
    mat4s head = place_at(figure->eye, glms_vec3_cross(right, figure->look), figure->look);
    const struct {
        vec3s at, radii, color;
    } balls[] = {
        {{{0, 0.005f, 0.075f}}, {{0.125f, 0.145f, 0.135f}}, coat},
        {{{0, -0.015f, 0.015f}}, {{0.088f, 0.105f, 0.09f}}, dark},
        {{{0, 0.012f, -0.045f}}, {{0.078f, 0.028f, 0.042f}}, {{0.45f, 0.75f, 0.9f}}},
        {{{0, -0.065f, -0.055f}}, {{0.048f, 0.042f, 0.045f}}, pale},
        {{{-0.052f, -0.08f, -0.05f}}, {{0.028f, 0.028f, 0.028f}}, vec_of_color(figure->color)},
        {{{0.052f, -0.08f, -0.05f}}, {{0.028f, 0.028f, 0.028f}}, vec_of_color(figure->color)},
    };
    for (int i = 0; i < LENGTH(balls); i++)
        draw_ball(painter, glms_translate(head, glms_vec3_scale(balls[i].at, painter->scale)), balls[i].radii,
                  balls[i].color);
}

// Returns where the hand is.
static vec3s draw_can(const painter *painter, vec3s nozzle, const effects_figure *figure) {
    float scale = painter->scale;
    vec3s level = {{figure->aim.x, 0.4f * figure->aim.y, figure->aim.z}};
    mat4s valve = place_at(nozzle, vec_along(GLMS_YUP, level, -level.y), figure->aim);
    draw_part(painter, painter->model->cap, valve, glms_vec3_scale((vec3s){{0.009f, 0.017f, 0.009f}}, scale), pale);
    draw_part(painter, painter->model->body, glms_translate_y(valve, -CAN_MODEL_VALVE_HEIGHT * scale),
              glms_vec3_broadcast(scale), vec_of_color(figure->color));
    vec3s hand = glms_mat4_mulv3(valve, glms_vec3_scale((vec3s){{0.01f, -0.06f, 0.03f}}, scale), 1);
    draw_ball(painter, glms_translate_make(hand), (vec3s){{0.042f, 0.05f, 0.042f}}, dark);
    return hand;
}

static vec3s level_look(const effects_figure *figure) {
    vec3s ahead = {{figure->look.x, 0, figure->look.z}};
    return glms_vec3_norm(ahead) > 1e-3f ? glms_vec3_normalize(ahead) : (vec3s){{0, 0, -1}};
}

static vec3s find_shoulder(const effects_figure *figure, float side) {
    vec3s ahead = level_look(figure);
    return vec_along(vec_along(vec_along(figure->eye, GLMS_YUP, -0.24f), ahead, -0.08f),
                     glms_vec3_cross(ahead, GLMS_YUP), 0.2f * side);
}

// The game's can reaches farther than an arm does, so on foot it is drawn on the way there.
static vec3s find_nozzle(const effects_figure *figure) {
    if (!figure->on_foot)
        return figure->nozzle;
    vec3s shoulder = find_shoulder(figure, 1), way = glms_vec3_sub(figure->nozzle, shoulder);
    vec3s reaching = vec_along(shoulder, glms_vec3_normalize(way), fminf(glms_vec3_norm(way), 2 * UPPER_ARM));
    vec3s resting = vec_along(vec_along(shoulder, level_look(figure), 0.36f), GLMS_YUP, -0.2f);
    return glms_vec3_lerp(resting, reaching, figure->reach);
}

static void draw_body(const painter *painter, const effects_figure *figure, const sb_world *world, vec3s hand) {
    vec3s ahead = level_look(figure), right = glms_vec3_cross(ahead, GLMS_YUP), down = {{0, -1, 0}},
          coat = vec_of_color(figure->coat);
    vec3s neck = glms_vec3_center(find_shoulder(figure, -1), find_shoulder(figure, 1));
    sb_hit floor = sb_raycast(world, vec_out(figure->eye), vec_out(down), TALLEST_EYE, (sb_object){0});
    float height = floor.object.id ? fmaxf(floor.distance, LOWEST_EYE) : TALLEST_EYE;
    vec3s hips = vec_along(vec_along(neck, down, 0.48f), ahead, -0.25f * (TALLEST_EYE - height));
    draw_head(painter, figure, right, coat);
    mat4s trunk = place_at(hips, glms_vec3_sub(neck, hips), ahead);
    draw_part(painter, painter->model->limb, trunk, (vec3s){{0.185f, glms_vec3_distance(hips, neck), 0.125f}}, coat);
    draw_ball(painter, place_at(neck, GLMS_YUP, ahead), (vec3s){{0.2f, 0.09f, 0.125f}}, coat);
    draw_ball(painter, trunk, (vec3s){{0.18f, 0.11f, 0.122f}}, trousers);
    draw_limb(painter, find_shoulder(figure, 1), hand, UPPER_ARM, vec_along(down, right, 0.5f), 0.058f, coat);

    vec3s left = find_shoulder(figure, -1);
    vec3s free_hand = figure->carrying ? vec_along(vec_along(left, figure->look, 0.55f), down, 0.1f)
                                       : vec_along(vec_along(vec_along(left, down, 0.6f), right, -0.07f), ahead, 0.08f);
    draw_limb(painter, left, free_hand, UPPER_ARM, vec_along(down, ahead, -1), 0.058f, coat);
    draw_ball(painter, glms_translate_make(free_hand), (vec3s){{0.042f, 0.05f, 0.042f}}, dark);
    for (int i = 0; i < 2; i++) {
        float side = i ? 1 : -1;
        vec3s hip = vec_along(hips, right, 0.095f * side), ankle = vec_along(neck, right, 0.12f * side);
        ankle = vec_along(ankle, ahead, side * figure->stride);
        ankle.y = figure->eye.y - height + 0.06f;
        draw_limb(painter, hip, ankle, THIGH, ahead, 0.085f, trousers);
        draw_ball(painter, place_at(vec_along(ankle, ahead, 0.05f), GLMS_YUP, ahead), (vec3s){{0.065f, 0.06f, 0.145f}},
                  pale);
    }
}

void figures_draw(const effects_figure *list, const viewmodel *can, const GladGLContext *gl, const sb_world *world,
                  const projection_camera *camera) {
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthMask(GL_TRUE);
    gl->Enable(GL_CULL_FACE);
    viewmodel_use(can, gl, camera, camera->projection, SB_FINISH_MATTE);
    for (const effects_figure *figure = list; figure < list + EFFECTS_MAX_FIGURES; figure++) {
        if (!figure->shown || (figure->on_foot && glms_vec3_distance(figure->eye, camera->eye) < TOO_NEAR))
            continue;
        vec3s nozzle = find_nozzle(figure);
        painter painter = {gl, &can->model, camera->view, figure->on_foot ? 1 : figure->scale,
                           projection_light(world, camera, nozzle)};
        vec3s hand = draw_can(&painter, nozzle, figure);
        if (figure->on_foot)
            draw_body(&painter, figure, world, hand);
    }
    gl->Disable(GL_CULL_FACE);
    gl->DepthMask(GL_FALSE);
}

static mist_emitter aim_jet(const effects_figure *figure, const sb_world *world, const projection_camera *camera) {
    sb_grip grip = sb_make_grip();
    grip.nozzle = vec_out(figure->nozzle);
    grip.aim = vec_out(figure->aim);
    grip.cap = figure->cap;
    grip.pressure = figure->pressure;
    grip.scale = figure->scale;
    sb_event ray = sb_make_event(SB_OP_SPRAY);
    sb_can_preview(&grip, &ray);
    projection_cone cone = projection_make_cone(world, &ray, figure->scale);
    return (mist_emitter){.nozzle = find_nozzle(figure),
                          .cone = cone,
                          .color =
                              glms_vec3_scale(vec_of_color(figure->color), projection_light(world, camera, cone.point)),
                          .scale = figure->scale,
                          .strength = figure->pressure,
                          .fineness = 1};
}

void figures_draw_mist(figures *figures, const effects_figure *list, const mist *model, mist_colliders *colliders,
                       const GladGLContext *gl, const sb_world *world, const projection_camera *camera, float seconds) {
    for (int i = 0; i < EFFECTS_MAX_FIGURES; i++) {
        mist *cloud = &figures->clouds[i];
        mist_emitter *emitter = &figures->emitters[i];
        if (list[i].shown && list[i].pressure > 0 && !sb_cap_touches(list[i].cap)) {
            if (!cloud->particles)
                mist_create_like(cloud, gl, model, PARTICLES);
            *emitter = aim_jet(&list[i], world, camera);
            figures->pending[i] += fminf(seconds / MIST_LONGEST_LIFE, 0.5f) * PARTICLES;
            mist_particle fresh[PARTICLES];
            int count = (int)figures->pending[i];
            figures->pending[i] -= (float)count;
            for (int made = 0; made < count; made++)
                fresh[made] = mist_emit_spray(emitter, seconds, &figures->random);
            mist_add(cloud, gl, fresh, count);
        }
        if (cloud->seconds_left <= 0)
            continue;
        // The player has no need to see this line through the mist.
        mist_follow_line(cloud, emitter->nozzle, seconds, true);
        mist_colliders_gather(colliders, world, emitter->nozzle, &emitter->cone, MIST_CLOUD_METRES * emitter->scale,
                              COLLIDERS);
        mist_move(cloud, gl, colliders, seconds, emitter->scale);
        mist_draw(cloud, gl, camera, 0);
    }
}

void figures_destroy(figures *figures, const GladGLContext *gl) {
    for (int i = 0; i < EFFECTS_MAX_FIGURES; i++)
        mist_destroy_buffers(&figures->clouds[i], gl);
}
