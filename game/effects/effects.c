#include "effects/effects.h"

#include "base/basics.h"
#include "effects/aim_ring.h"
#include "effects/cardboard.h"
#include "effects/held_can.h"
#include "effects/jet.h"

#include <stdlib.h>

#define LONGEST_STEP 0.1f  // seconds; after a stall the mist does not leap
#define CLOUD_METRES 0.42f // how far mist spreads from where it lands
#define THICKEST_FLOW 0.3f // makes the densest mist

enum { FEWEST_PARTICLES = 320, BURST_SHARE = 4, STAINS_A_FRAME = 8 };

typedef struct budget {
    int particles, triangles;
} budget;

struct effects {
    const GladGLContext *gl;
    const sb_world *world;
    effects_state state;
    space_cone cone; // the grip's
    float flow;      // the grip's, in square metres a second at life size
    sb_event splat;  // waits for the next draw
    bool splat_waits;
    jet jet;            // the latest, round which the cloud hangs
    float mist_seconds; // that the mist has yet to catch up with: only a draw knows where the can is seen
    float owed;         // the fraction of a particle that the last frame left over
    unsigned random;
    bool warm;
    held_can can;
    aim_ring ring;
    mist mist;
    cardboard sheet;
    obstacles obstacles;
    mist_particle fresh[MIST_MOST];
};

static sb_result create_parts(effects *effects, sb_error *error) {
    RETURN_IF_FAILED(held_can_create(&effects->can, effects->gl, error));
    RETURN_IF_FAILED(aim_ring_create(&effects->ring, effects->gl, error));
    RETURN_IF_FAILED(mist_create(&effects->mist, effects->gl, error));
    return cardboard_create(&effects->sheet, effects->gl, error);
}

sb_result effects_create(const GladGLContext *gl, const sb_world *world, effects **made, sb_error *error) {
    effects *effects = *made = calloc(1, sizeof *effects);
    if (!effects)
        return fail(error, SB_ERROR_MEMORY, "out of memory for the can and its mist");
    effects->gl = gl;
    effects->world = world;
    effects->state.grip = sb_make_grip();
    sb_result result = create_parts(effects, error);
    if (result != SB_OK) {
        effects_destroy(effects);
        *made = NULL;
    }
    return result;
}

void effects_destroy(effects *effects) {
    if (!effects)
        return;
    held_can_destroy(&effects->can, effects->gl);
    aim_ring_destroy(&effects->ring, effects->gl);
    mist_destroy(&effects->mist, effects->gl);
    cardboard_destroy(&effects->sheet, effects->gl);
    free(effects);
}

// In sRGB.
static vec3s paint_color(sb_color color, sb_finish finish) {
    if (finish == SB_FINISH_BUFF)
        return (vec3s){{0.8f, 0.8f, 0.77f}};
    vec3s tint = {{(float)(color >> 16 & 255) / 255, (float)(color >> 8 & 255) / 255, (float)(color & 255) / 255}};
    return finish == SB_FINISH_GOLD ? glms_vec3_mul(tint, (vec3s){{1, 0.82f, 0.42f}}) : tint;
}

static cardboard_place stencil_place(const sb_world_info *world) {
    return (cardboard_place){world->stencil_pose, world->stencil_width, world->stencil_height};
}

// In steps along the way from the cone of the frame before, so that a sweep leaves a line.
static void stain_stencil(effects *effects, const space_cone *before, float amount) {
    cardboard_place place = stencil_place(sb_world_get_info(effects->world));
    vec3s color = paint_color(effects->state.grip.color, effects->state.grip.finish);
    for (int i = 1; i <= STAINS_A_FRAME; i++) {
        space_cone cone = effects->cone;
        cone.from = glms_vec3_lerp(before->from, cone.from, (float)i / STAINS_A_FRAME);
        cone.axis = glms_vec3_lerp(before->axis, cone.axis, (float)i / STAINS_A_FRAME);
        cardboard_stain(&effects->sheet, effects->gl, &place, &cone, color, amount / STAINS_A_FRAME);
    }
}

void effects_update(effects *effects, const effects_state *state) {
    sb_event ray = sb_make_event(SB_OP_SPRAY);
    sb_can_preview(&state->grip, &ray);
    space_cone before = effects->cone;
    effects->cone = space_make_cone(effects->world, &ray, state->grip.scale);
    effects->flow = ray.amount / glm_pow2(state->grip.scale);
    if (effects->state.grip.pressure <= 0)
        before = effects->cone;
    effects->state = *state;
    effects->mist_seconds = fminf(effects->mist_seconds + state->seconds, LONGEST_STEP);
    held_can_move(&effects->can, state, effects->cone.depth / state->grip.scale);
    if (state->grip.pressure > 0 && sb_world_get_info(effects->world)->stencil_image)
        stain_stencil(effects, &before, ray.amount * state->seconds);
}

void effects_splat(effects *effects, const sb_event *splat) {
    effects->splat = *splat;
    effects->splat_waits = true;
}

sb_result effects_set_stencil(effects *effects, const uint8_t *png, size_t png_size, sb_error *error) {
    return cardboard_cut(&effects->sheet, effects->gl, png, png_size, error);
}

static budget pick_budget(const effects *effects) {
    sb_quality quality = effects->state.quality;
    if (quality == SB_QUALITY_LOW || (quality == SB_QUALITY_AUTO && sb_world_get_info(effects->world)->software))
        return (budget){FEWEST_PARTICLES, 96};
    return quality == SB_QUALITY_MEDIUM ? (budget){768, 192} : (budget){MIST_MOST, OBSTACLES_MOST};
}

// Mist starts on the line of sight through the drawn can's nozzle: in front of anything there, and for a far target
// far enough out that perspective does not crowd the whole flight into its last few pixels.
static vec3s seen_nozzle(const effects *effects, const space_camera *camera, const space_cone *cone) {
    if (!effects->state.show_can)
        return cone->from;
    float depth = 0, target_depth = -glms_mat4_mulv3(camera->view, cone->point, 1).z;
    vec3s line = held_can_nozzle_line(&effects->can, camera, &depth);
    depth = fminf(fmaxf(depth * effects->state.grip.scale, 0.4f * target_depth), 0.7f * target_depth);
    float distance = depth * glms_vec3_norm(line);
    sb_hit hit = sb_raycast(effects->world, vec_out(camera->eye), vec_out(line), distance / 0.7f, (sb_object){0});
    return vec_along(camera->eye, glms_vec3_normalize(line), hit.object.id ? 0.7f * hit.distance : distance);
}

static void aim_jet(effects *effects, const space_camera *camera, const space_cone *cone, vec3s color) {
    effects->jet = (jet){.nozzle = seen_nozzle(effects, camera, cone),
                         .cone = *cone,
                         .color = glms_vec3_scale(color, space_light(effects->world, camera, cone->point)),
                         .scale = effects->state.grip.scale,
                         .strength = sqrtf(glm_clamp_zo(effects->flow / THICKEST_FLOW)),
                         .fineness = (float)effects->mist.slots / FEWEST_PARTICLES};
}

static void emit_mist(effects *effects, const space_camera *camera) {
    const sb_grip *grip = &effects->state.grip;
    int count = 0;
    if (effects->splat_waits) {
        space_cone cone = space_make_cone(effects->world, &effects->splat, grip->scale);
        aim_jet(effects, camera, &cone, paint_color(effects->splat.color, effects->splat.finish));
        while (count < effects->mist.slots / BURST_SHARE)
            effects->fresh[count++] = jet_burst(&effects->jet, &effects->random);
        effects->splat_waits = false;
    }
    if (grip->pressure > 0) {
        aim_jet(effects, camera, &effects->cone, paint_color(grip->color, grip->finish));
        // At this rate a slot is free again just as its turn comes round.
        effects->owed += effects->mist_seconds * (float)effects->mist.slots / JET_LONGEST_LIFE;
        int due = (int)effects->owed;
        effects->owed -= (float)due;
        while (due-- > 0)
            effects->fresh[count++] = jet_spray(&effects->jet, effects->mist_seconds, &effects->random);
    }
    mist_add(&effects->mist, effects->gl, effects->fresh, count);
}

static void draw_mist(effects *effects, const space_camera *camera) {
    const jet *jet = &effects->jet;
    budget budget = pick_budget(effects);
    // Slots that fell out of use would keep their particles, so the number changes only while there are none.
    bool anew = effects->mist.seconds_left <= 0;
    if (anew)
        effects->mist.slots = budget.particles;
    emit_mist(effects, camera);
    if (effects->mist.seconds_left > 0) {
        mist_follow_line(&effects->mist, jet->cone.point, effects->mist_seconds, anew);
        float margin = CLOUD_METRES * jet->scale + glms_vec3_norm(jet->cone.wide) * jet->cone.depth;
        obstacles_gather(&effects->obstacles, effects->world, jet->nozzle, &jet->cone, margin, budget.triangles);
        mist_move(&effects->mist, effects->gl, &effects->obstacles, effects->mist_seconds, jet->scale);
        float clear = jet->cone.lands ? aim_ring_radius(camera, &jet->cone) : 0;
        mist_draw(&effects->mist, effects->gl, camera, clear);
    }
    effects->mist_seconds = 0;
}

static void draw_stencil(const effects *effects, const space_camera *camera) {
    const effects_state *state = &effects->state;
    const sb_world_info *world = sb_world_get_info(effects->world);
    if (!state->placing && !world->stencil_image)
        return;
    cardboard_place place = state->placing
                                ? (cardboard_place){state->place_pose, state->place_width, state->place_height}
                                : stencil_place(world);
    float light = space_light(effects->world, camera, vec_in(place.pose.position));
    cardboard_draw(&effects->sheet, effects->gl, camera, &place, light, state->placing ? 0.75f : 1);
}

// Each part starts from this state, and turns the depth test on or off for itself.
static void set_state(const GladGLContext *gl) {
    gl->DepthFunc(GL_LEQUAL);
    gl->DepthMask(GL_FALSE);
    gl->Disable(GL_CULL_FACE);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->BindSamplers(0, 2, NULL);
}

// Drivers finish building a program when it first draws to a target, which would stall the first spray.
static void warm_up(effects *effects, const space_camera *camera) {
    const cardboard_place nowhere = {.pose.rotation.w = 1};
    cardboard_draw(&effects->sheet, effects->gl, camera, &nowhere, 1, 0);
    mist_move(&effects->mist, effects->gl, &effects->obstacles, 0, 1);
    mist_draw(&effects->mist, effects->gl, camera, 0);
    aim_ring_draw(&effects->ring, effects->gl, camera, &effects->cone, 0);
    effects->warm = true;
}

void effects_draw(void *user, const sb_frame *frame) {
    effects *effects = user;
    const sb_grip *grip = &effects->state.grip;
    space_camera camera = space_make_camera(frame);
    set_state(effects->gl);
    if (!effects->warm)
        warm_up(effects, &camera);
    draw_stencil(effects, &camera);
    draw_mist(effects, &camera);
    if (effects->state.show_ring && effects->cone.lands)
        aim_ring_draw(&effects->ring, effects->gl, &camera, &effects->cone, 1 - 0.5f * effects->can.press);
    if (effects->state.show_can)
        held_can_draw(&effects->can, effects->gl, &camera, grip, paint_color(grip->color, grip->finish));
}
