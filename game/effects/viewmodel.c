#include "effects/viewmodel.h"

#include "base/basics.h"
#include "gpu/program.h"
#include "shaders/effects/can.frag.h"
#include "shaders/effects/can.vert.h"

#define TAN_HALF_FOV 0.47f // the tangent of half the vertical field of view
#define NEAREST_GAP 0.08f
#define FURTHEST_GAP 0.6f
#define SHAKES_A_SECOND 5.0 // the rattle's sound knocks twice in each
#define CAP_TRAVEL 0.005f
#define SPOUT_HEIGHT 0.01f  // above the cap's base
#define LINE_SPACING 0.02f  // metres between the points of the line that are kept
#define LINE_SECONDS 1.2f   // for which a finished line is kept in view
#define CLEAR_RADIUS 0.065f // metres from the can's axis, which is twice the can's own radius
#define FADED_OPACITY 0.22f
#define FACING_PLAYER (-0.8f) // radians about the can's axis, from its back
#define PEN_LENGTH 0.105f     // from the top of the fist to the nib
#define ROLLER_RADIUS 0.17f   // of half its length

typedef struct cap_look {
    float radius, height;
    vec2s spout; // its half-width and half-height
    vec3s color, spout_color;
} cap_look;

static const cap_look caps[] = {
    [SB_CAP_SKINNY] = {0.0062f, 0.020f, {{0.002f, 0.002f}}, {{0.36f, 0.62f, 0.9f}}, {{0.1f, 0.1f, 0.1f}}},
    [SB_CAP_MEDIUM] = {0.0080f, 0.017f, {{0.003f, 0.003f}}, {{0.95f, 0.94f, 0.9f}}, {{0.1f, 0.1f, 0.1f}}},
    [SB_CAP_FAT] = {0.0112f, 0.016f, {{0.005f, 0.005f}}, {{1, 0.42f, 0.62f}}, {{0.95f, 0.94f, 0.9f}}},
    [SB_CAP_CALLIGRAPHY] = {0.0080f, 0.016f, {{0.014f, 0.0028f}}, {{0.2f, 0.2f, 0.22f}}, {{1, 0.8f, 0.15f}}},
    [SB_CAP_SUPER_FAT] = {0.0135f, 0.015f, {{0.007f, 0.007f}}, {{1, 0.5f, 0.1f}}, {{0.1f, 0.1f, 0.1f}}},
};

// The label's gloss and metalness, and whether it is printed.
static const vec3s finishes[] = {
    [SB_FINISH_MATTE] = {{0.25f, 0, 1}}, [SB_FINISH_GLOSS] = {{1, 0, 1}},   [SB_FINISH_CHROME] = {{1, 1, 1}},
    [SB_FINISH_GOLD] = {{0.7f, 1, 1}},   [SB_FINISH_BUFF] = {{0.1f, 0, 0}},
};

sb_result viewmodel_create(viewmodel *can, const GladGLContext *gl, sb_error *error) {
    RETURN_IF_FAILED(can_model_create(&can->model, gl, error));
    program_def def = {.name = "can", .vertex = shader_effects_can_vert, .fragment = shader_effects_can_frag};
    return program_build(gl, &def, &can->program, error);
}

void viewmodel_destroy(viewmodel *can, const GladGLContext *gl) {
    can_model_destroy(&can->model, gl);
    gl->DeleteProgram(can->program);
}

// The share of the way to its goal that a value covers in `seconds`.
static float ease_share(float seconds, float lag) {
    return 1 - expf(-seconds / lag);
}

// Keeps the latest points of the line that is being drawn.
static void follow_line(viewmodel *can, const effects_state *state, vec3s point) {
    bool pressed = state->grip.pressure > 0;
    can->line_age = pressed ? 0 : can->line_age + state->seconds;
    can->line_count = can->line_age > LINE_SECONDS ? 0 : can->line_count;
    vec3s last = can->line[(can->line_count + VIEWMODEL_LINE_POINTS - 1) % VIEWMODEL_LINE_POINTS];
    if (pressed && (!can->line_count || glms_vec3_distance(last, point) > LINE_SPACING * state->grip.scale))
        can->line[can->line_count++ % VIEWMODEL_LINE_POINTS] = point;
    can->fade = glm_lerp(can->fade, can->in_the_way, ease_share(state->seconds, can->in_the_way ? 0.04f : 0.25f));
}

void viewmodel_move(viewmodel *can, const effects_state *state, const projection_cone *cone) {
    float seconds = state->seconds, gap = cone->depth / state->grip.scale;
    // By ratio, so that each notch of the wheel shows, near or far.
    float reach = logf(FURTHEST_GAP / glm_clamp(gap, NEAREST_GAP, FURTHEST_GAP)) / logf(FURTHEST_GAP / NEAREST_GAP);
    can->reach = glm_lerp(can->reach, reach, ease_share(seconds, 0.09f));
    can->press = glm_lerp(can->press, glm_clamp_zo(state->grip.pressure), ease_share(seconds, 0.025f));
    bool down = state->grip.pressure > 0;
    can->touch = glm_lerp(can->touch, down, ease_share(seconds, down ? 0.03f : 0.12f));
    can->cone = *cone;
    can->shake = glm_lerp(can->shake, state->shaking ? 1 : 0, ease_share(seconds, 0.06f));
    can->stride = glm_lerp(can->stride, glm_clamp_zo(state->walk_speed / 3), ease_share(seconds, 0.15f));
    can->lagging =
        glms_vec3_lerp(can->lagging, glms_vec3_normalize(vec_in(state->grip.aim)), ease_share(seconds, 0.07f));
    can->seconds += seconds;
    follow_line(can, state, cone->point);
}

static float wave(const viewmodel *can, double hertz) {
    return (float)sin(2 * GLM_PI * hertz * can->seconds);
}

static float aspect(const projection_camera *camera) {
    return camera->half_size.x / camera->half_size.y;
}

// Places, in the view's space, a can that has its valve at the origin and sprays along -Z.
static mat4s place_valve(const viewmodel *can, const projection_camera *camera) {
    vec3s lag = glms_mat4_mulv3(camera->view, can->lagging, 0);
    lag = glms_vec3_scale(lag, 1 / (1 + 3 * hypotf(lag.x, lag.y)));
    float depth = glm_lerp(0.42f, 0.6f, can->reach) + 0.07f * can->touch,
          shake = can->shake * wave(can, SHAKES_A_SECOND);
    // In half-heights of the screen. A narrow window brings the can in and down.
    float narrow = glm_clamp_zo((1.3f - aspect(camera)) / 0.8f);
    float x = (glm_lerp(0.74f, 0.48f, can->reach) - 0.08f * can->touch) * (1 - 0.55f * narrow);
    float y = glm_lerp(-0.33f, -0.28f, can->reach) + 0.03f * can->touch - 0.15f * narrow;
    x += 0.3f * lag.x + 0.004f * wave(can, 0.23) + 0.022f * can->stride * wave(can, 0.95) + 0.03f * shake;
    y += 0.2f * lag.y + 0.005f * wave(can, 0.31) + 0.014f * can->stride * wave(can, 1.9);
    y += 0.13f * shake - 0.08f * can->shake;

    mat4s place = glms_translate_make((vec3s){{x * TAN_HALF_FOV * depth, y * TAN_HALF_FOV * depth, -depth}});
    place = glms_rotate_z(place, 0.13f + 0.1f * can->reach + 0.5f * lag.x - 0.16f * shake);
    place = glms_rotate_x(place, 0.12f - 0.16f * can->reach - 0.03f * can->press);
    return glms_rotate_y(place, 0.5f);
}

vec3s viewmodel_nozzle_line(const viewmodel *can, const projection_camera *camera, float *depth) {
    vec3s spout = {{0, SPOUT_HEIGHT - CAP_TRAVEL * can->press, -0.012f}};
    vec3s seen = glms_mat4_mulv3(place_valve(can, camera), spout, 1);
    *depth = -seen.z;
    float to_scene = 1 / (*depth * TAN_HALF_FOV * camera->projection.m11);
    return glms_mat3_mulv(camera->turn, (vec3s){{seen.x * to_scene, seen.y * to_scene, -1}});
}

void viewmodel_draw_part(const GladGLContext *gl, can_model_part part, mat4s place, vec3s size, vec3s color) {
    place = glms_scale(place, size);
    gl->UniformMatrix4fv(1, 1, GL_FALSE, place.raw[0]);
    gl->Uniform3fv(5, 1, color.raw);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer.
    gl->DrawElements(GL_TRIANGLES, part.count, GL_UNSIGNED_SHORT, (void *)((size_t)part.first * sizeof(GLushort)));
}

// Places a part of height 1 between two points.
static mat4s place_between(mat4s space, vec3s from, vec3s to) {
    vec3s way = glms_vec3_normalize(glms_vec3_sub(to, from));
    return glms_quat_rotate(glms_translate(space, from), glms_quat_from_vecs(GLMS_YUP, way));
}

static void draw_rod(const GladGLContext *gl, can_model_part part, mat4s space, vec3s from, vec3s to, float radius,
                     vec3s color) {
    viewmodel_draw_part(gl, part, place_between(space, from, to),
                        (vec3s){{radius, glms_vec3_distance(from, to), radius}}, color);
}

// `color` is that of the stains.
static void draw_hand(const viewmodel *can, const GladGLContext *gl, glove_pose pose, mat4s place, vec3s color) {
    vec3s wrist, forearm;
    glove_find_wrist(pose, &wrist, &forearm);
    gl->Uniform1f(2, pose == GLOVE_ON_CAN ? CAP_TRAVEL * can->press : 0);
    viewmodel_draw_part(gl, can->model.gloves[pose], place, GLMS_VEC3_ONE, color);
    viewmodel_draw_part(gl, can->model.sleeve, place_between(place, wrist, forearm), GLMS_VEC3_ONE,
                        (vec3s){{0.5f, 0.52f, 0.5f}});
}

static void draw_can(const viewmodel *can, const GladGLContext *gl, mat4s valve, const sb_grip *grip, vec3s color) {
    const cap_look *look = &caps[grip->cap];
    mat4s base = glms_translate_y(valve, -CAP_TRAVEL * can->press);
    viewmodel_draw_part(gl, can->model.cap, base, (vec3s){{look->radius, look->height, look->radius}}, look->color);

    mat4s spout = glms_translate(base, (vec3s){{0, SPOUT_HEIGHT, -0.5f * look->radius}});
    spout = glms_rotate_x(glms_rotate_z(spout, -glm_rad(grip->roll)), -GLM_PI_2f);
    viewmodel_draw_part(gl, can->model.cap, spout, (vec3s){{look->spout.x, 0.01f, look->spout.y}}, look->spout_color);

    // Turned so that the lettering faces the player.
    mat4s body = glms_rotate_y(glms_translate_y(valve, -CAN_MODEL_VALVE_HEIGHT), FACING_PLAYER);
    viewmodel_draw_part(gl, can->model.body, body, GLMS_VEC3_ONE, color);
    draw_hand(can, gl, GLOVE_ON_CAN, glms_rotate_y(valve, FACING_PLAYER), color);
}

// A fist at `place`, whose handle points along `way`. It is turned so that its forearm leads towards the elbow.
static mat4s place_fist(vec3s place, vec3s way, vec3s elbow) {
    vec3s up = glms_vec3_normalize(way), to_elbow = glms_vec3_sub(elbow, place);
    vec3s outward = glms_vec3_normalize(vec_along(to_elbow, up, -glms_vec3_dot(to_elbow, up)));
    vec3s right = glms_vec3_rotate(outward, 0.75f, up);
    return (mat4s){
        .col = {glms_vec4(right, 0), glms_vec4(up, 0), glms_vec4(glms_vec3_cross(right, up), 0), glms_vec4(place, 1)}};
}

// The fist that holds a pen. While it writes, the nib is seen on the point that it paints.
static mat4s place_pen(const viewmodel *can, const projection_camera *camera, mat4s valve) {
    const float depth = 0.8f;
    vec2s seen =
        glms_vec2_scale(projection_to_pixels(camera, can->cone.point), TAN_HALF_FOV * depth / camera->half_size.y);
    vec3s resting = glms_vec3_add(glms_vec3(valve.col[3]), (vec3s){{-0.02f, 0, -0.08f}});
    vec3s nib = glms_vec3_lerp(resting, (vec3s){{seen.x, seen.y, -depth}}, can->cone.lands ? can->touch : 0);
    vec3s way = glms_vec3_normalize((vec3s){{-0.3f, 0.7f, -0.55f - 0.2f * can->touch}});
    return place_fist(vec_along(nib, way, -PEN_LENGTH), way, (vec3s){{0.4f, -0.6f, -0.25f}});
}

static void draw_pen(const viewmodel *can, const GladGLContext *gl, mat4s fist, const sb_grip *grip, vec3s color) {
    static const vec3s black = {{0.13f, 0.13f, 0.15f}}, white = {{0.92f, 0.91f, 0.88f}};
    bool mop = grip->cap == SB_CAP_MOP;
    const struct {
        float from, to, radius;
        vec3s color;
    } rods[] = {{-0.088f, 0.05f, mop ? 0.018f : 0.014f, mop ? color : black},
                {0.036f, 0.062f, mop ? 0.015f : 0.0145f, mop ? black : color},
                {0.062f, 0.088f, mop ? 0.0125f : 0.011f, white}};
    for (int i = 0; i < LENGTH(rods); i++)
        draw_rod(gl, can->model.rod, fist, (vec3s){{0, rods[i].from, 0}}, (vec3s){{0, rods[i].to, 0}}, rods[i].radius,
                 rods[i].color);
    viewmodel_draw_part(gl, can->model.fleece, glms_translate_y(fist, PEN_LENGTH - 0.018f),
                        (vec3s){{0.011f, 0.018f, mop ? 0.011f : 0.004f}}, color);
    draw_hand(can, gl, GLOVE_ON_HANDLE, fist, color);
}

// The point of the hand's own projection that is seen where this point of the scene is.
static vec3s from_scene(const projection_camera *camera, vec3s point) {
    float zoom = TAN_HALF_FOV * camera->projection.m11;
    return glms_vec3_mul(glms_mat4_mulv3(camera->view, point, 1), (vec3s){{zoom, zoom, 1}});
}

// While it paints, it lies on the wall at its true size, on a pole that is as long as it must be.
static void draw_roller(const viewmodel *can, const GladGLContext *gl, const projection_camera *camera, mat4s valve,
                        vec3s color) {
    const projection_cone *cone = &can->cone;
    vec3s hand = glms_vec3_add(glms_vec3(valve.col[3]), (vec3s){{0.03f, -0.085f, -0.04f}}), ends[2];
    vec3s wide = glms_vec3_scale(cone->wide, cone->depth);
    vec3s on_wall = vec_along(cone->point, cone->normal, ROLLER_RADIUS * glms_vec3_norm(wide));
    wide = glms_mat4_mulv3(camera->view, wide, 0).x < 0 ? glms_vec3_negate(wide) : wide;
    for (int i = 0; i < 2; i++) {
        float side = i ? 1 : -1;
        vec3s resting = glms_vec3_add(hand, (vec3s){{-0.02f + 0.085f * side, 0.11f + 0.012f * side, -0.2f}});
        vec3s working = cone->lands ? from_scene(camera, vec_along(on_wall, wide, side)) : resting;
        // By the inverse of the depth, so that it crosses the screen at an even pace.
        float at_rest = (1 - can->touch) / -resting.z, at_work = can->touch / fmaxf(-working.z, 0.1f);
        ends[i] = glms_vec3_lerp(resting, working, at_work / (at_rest + at_work));
    }
    vec3s middle = glms_vec3_center(ends[0], ends[1]), half = glms_vec3_sub(ends[1], middle);
    float size = glms_vec3_norm(half);
    vec3s down = glms_vec3_normalize(glms_vec3_sub(hand, middle));
    // The frame stays in view, beside the sleeve, however the pole is foreshortened.
    vec3s aside = glms_vec3_normalize(glms_vec3_cross(half, middle));
    down = vec_along(down, aside, glms_vec3_dot(aside, down) < 0 ? -0.6f : 0.6f);
    down = glms_vec3_scale_as(down, size);
    vec3s corner = vec_along(middle, half, 1.12f);
    const vec3s wire[] = {ends[1], corner, vec_along(corner, down, 0.5f), vec_along(middle, down, 0.85f),
                          vec_along(middle, down, 1.3f)};
    const mat4s view = GLMS_MAT4_IDENTITY_INIT;
    draw_rod(gl, can->model.fleece, view, ends[0], ends[1], ROLLER_RADIUS * size * 1.3f, color);
    for (int i = 1; i < LENGTH(wire); i++)
        draw_rod(gl, can->model.rod, view, wire[i - 1], wire[i], 0.035f * size, (vec3s){{0.8f, 0.82f, 0.85f}});
    vec3s neck = wire[LENGTH(wire) - 1];
    mat4s fist = place_fist(hand, glms_vec3_sub(neck, hand), (vec3s){{0.6f, -0.36f, -0.2f}});
    draw_rod(gl, can->model.rod, view, hand, neck, 0.0085f, (vec3s){{0.72f, 0.74f, 0.77f}});
    draw_rod(gl, can->model.rod, fist, (vec3s){{0, -0.1f, 0}}, (vec3s){{0, 0.05f, 0}}, 0.014f,
             (vec3s){{0.85f, 0.2f, 0.15f}});
    draw_hand(can, gl, GLOVE_ON_HANDLE, fist, color);
}

static void draw_tool(const viewmodel *can, const GladGLContext *gl, const projection_camera *camera, mat4s valve,
                      const sb_grip *grip, vec3s color) {
    if (grip->cap == SB_CAP_ROLLER)
        draw_roller(can, gl, camera, valve, color);
    else if (sb_cap_touches(grip->cap))
        draw_pen(can, gl, place_pen(can, camera, valve), grip, color);
    else
        draw_can(can, gl, valve, grip, color);
}

static bool covers_line(const viewmodel *can, const projection_camera *camera, mat4s valve) {
    vec3s top = glms_vec3(valve.col[3]), down = glms_vec3_normalize((vec3s){{-valve.m10, -valve.m11, 0}});
    for (int i = 0; i < SDL_min(can->line_count, VIEWMODEL_LINE_POINTS); i++) {
        // The point of the can's own space that is seen in the same pixel, at the valve's depth.
        vec2s pixel =
            glms_vec2_scale(projection_to_pixels(camera, can->line[i]), TAN_HALF_FOV * -top.z / camera->half_size.y);
        vec3s offset = {{pixel.x - top.x, pixel.y - top.y, 0}};
        if (glms_vec3_norm(vec_along(offset, down, -fmaxf(0, glms_vec3_dot(offset, down)))) < CLEAR_RADIUS)
            return true;
    }
    return false;
}

void viewmodel_use(const viewmodel *can, const GladGLContext *gl, const projection_camera *camera, mat4s projection,
                   sb_finish finish) {
    gl->UseProgram(can->program);
    gl->UniformMatrix4fv(0, 1, GL_FALSE, projection.raw[0]);
    gl->UniformMatrix3fv(3, 1, GL_FALSE, camera->turn.raw[0]);
    gl->Uniform3fv(4, 1, camera->to_sun.raw);
    gl->Uniform3fv(6, 1, finishes[finish].raw);
    gl->BindTextureUnit(0, can->model.label);
    gl->BindVertexArray(can->model.vertices);
}

void viewmodel_draw(viewmodel *can, const GladGLContext *gl, const projection_camera *camera, const sb_grip *grip,
                    vec3s color) {
    mat4s projection = glms_perspective(2 * atanf(TAN_HALF_FOV), aspect(camera), 0.1f, 200);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthMask(GL_TRUE);
    gl->DepthRange(0, 0.02);
    gl->Enable(GL_CULL_FACE);
    gl->BlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    gl->BlendColor(0, 0, 0, glm_lerp(1, FADED_OPACITY, can->fade));
    viewmodel_use(can, gl, camera, projection, grip->finish);
    mat4s valve = place_valve(can, camera);
    mat4s top = grip->cap > SB_CAP_ROLLER ? glms_translate_y(place_pen(can, camera, valve), -0.02f) : valve;
    can->in_the_way = grip->cap != SB_CAP_ROLLER && covers_line(can, camera, top);
    // Its depth goes first while it is see-through, or the fingers would show through the can.
    if (can->fade > 0.02f) {
        gl->ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        draw_tool(can, gl, camera, valve, grip, color);
        gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }
    draw_tool(can, gl, camera, valve, grip, color);
    gl->BlendColor(0, 0, 0, 0);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->Disable(GL_CULL_FACE);
    gl->DepthRange(0, 1);
    gl->DepthMask(GL_FALSE);
}
