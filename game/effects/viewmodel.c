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
    can_model_create(&can->model, gl);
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
    float depth = glm_lerp(0.36f, 0.56f, can->reach), shake = can->shake * wave(can, SHAKES_A_SECOND);
    // In half-heights of the screen. A narrow window brings the can in and down.
    float narrow = glm_clamp_zo((1.3f - aspect(camera)) / 0.8f);
    float x = glm_lerp(0.74f, 0.44f, can->reach) * (1 - 0.55f * narrow);
    float y = glm_lerp(-0.36f, -0.29f, can->reach) - 0.15f * narrow;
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

static void draw_part(const GladGLContext *gl, can_model_part part, mat4s place, vec3s size, vec3s color) {
    place = glms_scale(place, size);
    gl->UniformMatrix4fv(1, 1, GL_FALSE, place.raw[0]);
    gl->Uniform3fv(4, 1, color.raw);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer.
    gl->DrawElements(GL_TRIANGLES, part.count, GL_UNSIGNED_SHORT, (void *)((size_t)part.first * sizeof(GLushort)));
}

static void draw_parts(const viewmodel *can, const GladGLContext *gl, mat4s valve, const sb_grip *grip, vec3s color) {
    const cap_look *look = &caps[grip->cap];
    mat4s base = glms_translate_y(valve, -CAP_TRAVEL * can->press);
    draw_part(gl, can->model.cap, base, (vec3s){{look->radius, look->height, look->radius}}, look->color);

    mat4s spout = glms_translate(base, (vec3s){{0, SPOUT_HEIGHT, -0.5f * look->radius}});
    spout = glms_rotate_x(glms_rotate_z(spout, -glm_rad(grip->roll)), -GLM_PI_2f);
    draw_part(gl, can->model.cap, spout, (vec3s){{look->spout.x, 0.01f, look->spout.y}}, look->spout_color);

    // Turned so that the lettering faces the player.
    mat4s body = glms_rotate_y(glms_translate_y(valve, -CAN_MODEL_VALVE_HEIGHT), -0.8f);
    draw_part(gl, can->model.body, body, GLMS_VEC3_ONE, color);
}

// Places the unit cylinder between two points of the valve's space.
static void draw_rod(const viewmodel *can, const GladGLContext *gl, mat4s valve, vec3s from, vec3s to, float radius,
                     vec3s color) {
    vec3s way = glms_vec3_sub(to, from);
    mat4s place =
        glms_quat_rotate(glms_translate(valve, from), glms_quat_from_vecs(GLMS_YUP, glms_vec3_normalize(way)));
    draw_part(gl, can->model.cap, place, (vec3s){{radius, glms_vec3_norm(way), radius}}, color);
}

static void draw_roller(const viewmodel *can, const GladGLContext *gl, mat4s valve, vec3s color) {
    static const vec3s wire[] = {
        {{0, -0.13f, 0}}, {{0, -0.075f, 0}}, {{0.092f, -0.045f, 0}}, {{0.092f, 0, 0}}, {{0.07f, 0, 0}}};
    valve = glms_translate(glms_rotate_y(valve, -0.75f), (vec3s){{0, -0.02f, -0.03f * can->press}});
    valve = glms_scale_uni(valve, 0.68f);
    for (int i = 1; i < LENGTH(wire); i++)
        draw_rod(can, gl, valve, wire[i - 1], wire[i], 0.0035f, (vec3s){{0.7f, 0.72f, 0.75f}});
    draw_rod(can, gl, valve, (vec3s){{0, -0.3f, 0}}, (vec3s){{0, -0.115f, 0}}, 0.013f, (vec3s){{0.16f, 0.16f, 0.18f}});
    for (int side = -1; side <= 1; side += 2)
        draw_rod(can, gl, valve, GLMS_VEC3_ZERO, (vec3s){{0.08f * (float)side, 0, 0}}, 0.024f, color);
}

static bool covers_line(const viewmodel *can, const projection_camera *camera, mat4s valve) {
    vec3s top = glms_vec3(valve.col[3]), down = glms_vec3_negate(glms_vec3(valve.col[1]));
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

void viewmodel_draw(viewmodel *can, const GladGLContext *gl, const projection_camera *camera, const sb_grip *grip,
                    vec3s color) {
    mat4s projection = glms_perspective(2 * atanf(TAN_HALF_FOV), aspect(camera), 0.2f, 1);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthMask(GL_TRUE);
    gl->DepthRange(0, 0.02);
    gl->Enable(GL_CULL_FACE);
    gl->BlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    gl->BlendColor(0, 0, 0, glm_lerp(1, FADED_OPACITY, can->fade));
    gl->UseProgram(can->program);
    gl->UniformMatrix4fv(0, 1, GL_FALSE, projection.raw[0]);
    gl->UniformMatrix3fv(2, 1, GL_FALSE, camera->turn.raw[0]);
    gl->Uniform3fv(3, 1, camera->to_sun.raw);
    gl->Uniform3fv(5, 1, finishes[grip->finish].raw);
    gl->BindTextureUnit(0, can->model.label);
    gl->BindVertexArray(can->model.vertices);
    mat4s valve = place_valve(can, camera);
    can->in_the_way = covers_line(can, camera, valve);
    if (grip->cap == SB_CAP_ROLLER)
        draw_roller(can, gl, valve, color);
    else
        draw_parts(can, gl, valve, grip, color);
    gl->BlendColor(0, 0, 0, 0);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->Disable(GL_CULL_FACE);
    gl->DepthRange(0, 1);
    gl->DepthMask(GL_FALSE);
}
