#include "effects/effects.h"

#include "base/basics.h"
#include "effects/aim_ring.h"
#include "effects/figures.h"
#include "effects/mist.h"
#include "effects/stencil_card.h"
#include "effects/viewmodel.h"
#include "gpu/program.h"
#include "shaders/effects/grid_mesh.vert.h"
#include "shaders/effects/sketch.frag.h"

#include <stdlib.h>

#define LONGEST_STEP 0.1f        // seconds; after a stall the mist does not leap
#define THICKEST_FLOW 0.3f       // makes the densest mist
#define SKETCH_DEPTH_BIAS 0.07f  // of its width, so that it falls on pipes and ribs too
#define FIGURE_CARD_OPACITY 0.7f // another painter's stencil does not stop the player's paint, which must show

enum { FEWEST_PARTICLES = 320, BURST_SHARE = 4, STAINS_A_FRAME = 8 };

typedef struct budget {
    int particles, triangles;
} budget;

struct effects {
    const GladGLContext *gl;
    const sb_world *world;
    effects_state state;
    projection_cone cone; // the grip's
    float flow;           // the grip's, in square metres a second at life size
    sb_event splat;       // waits for the next draw
    bool splat_waits;
    mist_emitter emitter; // the latest, round which the cloud hangs
    float mist_seconds;   // that the mist has yet to catch up with: only a draw knows where the can is seen
    float pending;        // the fraction of a particle that the last frame left over
    unsigned random;
    bool warm;
    viewmodel can;
    aim_ring ring;
    mist mist;
    figures figures;
    stencil_card card;
    stencil_card *figure_cards[EFFECTS_MAX_FIGURES]; // each is made when it is first cut
    surface_marks marks;
    surface_grid flat_card;
    surface_grid_mesh mesh;
    GLuint sketch_program;
    mist_colliders colliders;
    mist_particle fresh[MIST_MAX];
};

sb_result effects_create(const GladGLContext *gl, const sb_world *world, effects **made, sb_error *error) {
    effects *effects = *made = calloc(1, sizeof *effects);
    if (!effects)
        return FAIL(error, SB_ERROR_MEMORY, "out of memory for the can and its mist");
    effects->gl = gl;
    effects->world = world;
    effects->state.grip = sb_make_grip();
    RETURN_IF_FAILED(viewmodel_create(&effects->can, gl, error));
    RETURN_IF_FAILED(aim_ring_create(&effects->ring, gl, error));
    RETURN_IF_FAILED(mist_create(&effects->mist, gl, error));
    RETURN_IF_FAILED(surface_marks_create(&effects->marks, gl, error));
    surface_grid_mesh_create(&effects->mesh, gl);
    program_def sketch = {
        .name = "sketch", .vertex = shader_effects_grid_mesh_vert, .fragment = shader_effects_sketch_frag};
    RETURN_IF_FAILED(program_build(gl, &sketch, &effects->sketch_program, error));
    return stencil_card_create(&effects->card, gl, error);
}

static void free_card(stencil_card *card, const GladGLContext *gl) {
    if (card)
        stencil_card_destroy(card, gl);
    free(card);
}

void effects_destroy(effects *effects) {
    if (!effects)
        return;
    viewmodel_destroy(&effects->can, effects->gl);
    aim_ring_destroy(&effects->ring, effects->gl);
    figures_destroy(&effects->figures, effects->gl);
    mist_destroy(&effects->mist, effects->gl);
    stencil_card_destroy(&effects->card, effects->gl);
    for (int i = 0; i < EFFECTS_MAX_FIGURES; i++)
        free_card(effects->figure_cards[i], effects->gl);
    surface_marks_destroy(&effects->marks, effects->gl);
    surface_grid_mesh_destroy(&effects->mesh, effects->gl);
    effects->gl->DeleteProgram(effects->sketch_program);
    free(effects);
}

// In sRGB.
static vec3s paint_color(sb_color color, sb_finish finish) {
    if (finish == SB_FINISH_BUFF)
        return (vec3s){{0.8f, 0.8f, 0.77f}};
    vec3s tint = vec_of_color(color);
    return finish == SB_FINISH_GOLD ? glms_vec3_mul(tint, (vec3s){{1, 0.82f, 0.42f}}) : tint;
}

// Stains the card at several points between the last frame's cone and this one's, so that a sweep leaves a line.
static void stain_stencil(effects *effects, const projection_cone *before, float amount) {
    vec3s color = paint_color(effects->state.grip.color, effects->state.grip.finish);
    for (int i = 1; i <= STAINS_A_FRAME; i++) {
        projection_cone cone = effects->cone;
        cone.from = glms_vec3_lerp(before->from, cone.from, (float)i / STAINS_A_FRAME);
        cone.axis = glms_vec3_lerp(before->axis, cone.axis, (float)i / STAINS_A_FRAME);
        stencil_card_stain(&effects->card, effects->gl, sb_world_get_info(effects->world), &cone, color,
                           amount / STAINS_A_FRAME);
    }
}

void effects_update(effects *effects, const effects_state *state) {
    sb_event ray = sb_make_event(SB_OP_SPRAY);
    sb_can_preview(&state->grip, &ray);
    projection_cone before = effects->cone;
    effects->cone = projection_make_cone(effects->world, &ray, state->grip.scale);
    effects->flow = ray.amount / glm_pow2(state->grip.scale);
    if (effects->state.grip.pressure <= 0)
        before = effects->cone;
    effects->state = *state;
    effects->mist_seconds = fminf(effects->mist_seconds + state->seconds, LONGEST_STEP);
    viewmodel_move(&effects->can, state, &effects->cone);
    if (state->grip.pressure > 0 && sb_world_get_info(effects->world)->stencil_image)
        stain_stencil(effects, &before, ray.amount * state->seconds);
}

void effects_splat(effects *effects, const sb_event *splat) {
    effects->splat = *splat;
    effects->splat_waits = true;
}

sb_result effects_set_stencil(effects *effects, const uint8_t *png, size_t png_size, sb_error *error) {
    return stencil_card_cut(&effects->card, effects->gl, png, png_size, error);
}

sb_result effects_set_figure_stencil(effects *effects, int figure, const uint8_t *png, size_t png_size,
                                     sb_error *error) {
    if (!effects->figure_cards[figure]) {
        stencil_card *card = calloc(1, sizeof *card);
        if (!card)
            return FAIL(error, SB_ERROR_MEMORY, "out of memory for a stencil");
        if (stencil_card_create(card, effects->gl, error) != SB_OK) {
            free_card(card, effects->gl);
            return error->code;
        }
        effects->figure_cards[figure] = card;
    }
    return stencil_card_cut(effects->figure_cards[figure], effects->gl, png, png_size, error);
}

static budget pick_budget(const effects *effects) {
    sb_quality quality = effects->state.quality;
    if (quality == SB_QUALITY_LOW || (quality == SB_QUALITY_AUTO && sb_world_get_info(effects->world)->software))
        return (budget){FEWEST_PARTICLES, 96};
    return quality == SB_QUALITY_MEDIUM ? (budget){768, 192} : (budget){MIST_MAX, MIST_COLLIDERS_MAX};
}

// Mist starts on the line of sight through the drawn can's nozzle: in front of anything there, and for a far target
// far enough out that perspective does not crowd the whole flight into its last few pixels.
static vec3s seen_nozzle(const effects *effects, const projection_camera *camera, const projection_cone *cone) {
    if (!effects->state.show_can)
        return cone->from;
    float depth = 0, target_depth = -glms_mat4_mulv3(camera->view, cone->point, 1).z;
    vec3s line = viewmodel_nozzle_line(&effects->can, camera, &depth);
    depth = fminf(fmaxf(depth * effects->state.grip.scale, 0.4f * target_depth), 0.7f * target_depth);
    float distance = depth * glms_vec3_norm(line);
    sb_hit hit = sb_raycast(effects->world, vec_out(camera->eye), vec_out(line), distance / 0.7f, (sb_object){0});
    return vec_along(camera->eye, glms_vec3_normalize(line), hit.object.id ? 0.7f * hit.distance : distance);
}

static void aim_jet(effects *effects, const projection_camera *camera, const projection_cone *cone, vec3s color) {
    effects->emitter =
        (mist_emitter){.nozzle = seen_nozzle(effects, camera, cone),
                       .cone = *cone,
                       .color = glms_vec3_scale(color, projection_light(effects->world, camera, cone->point)),
                       .scale = effects->state.grip.scale,
                       .strength = sqrtf(glm_clamp_zo(effects->flow / THICKEST_FLOW)),
                       .fineness = (float)effects->mist.slots / FEWEST_PARTICLES};
}

static void emit_mist(effects *effects, const projection_camera *camera) {
    const sb_grip *grip = &effects->state.grip;
    int count = 0;
    if (effects->splat_waits) {
        projection_cone cone = projection_make_cone(effects->world, &effects->splat, grip->scale);
        aim_jet(effects, camera, &cone, paint_color(effects->splat.color, effects->splat.finish));
        while (count < effects->mist.slots / BURST_SHARE)
            effects->fresh[count++] = mist_emit_burst(&effects->emitter, &effects->random);
        effects->splat_waits = false;
    }
    if (grip->pressure > 0 && !sb_cap_touches(grip->cap)) {
        aim_jet(effects, camera, &effects->cone, paint_color(grip->color, grip->finish));
        // At this rate a slot is free again just as its turn comes round.
        effects->pending += effects->mist_seconds * (float)effects->mist.slots / MIST_LONGEST_LIFE;
        int due = (int)effects->pending;
        effects->pending -= (float)due;
        while (due-- > 0)
            effects->fresh[count++] = mist_emit_spray(&effects->emitter, effects->mist_seconds, &effects->random);
    }
    mist_add(&effects->mist, effects->gl, effects->fresh, count);
}

static void draw_mist(effects *effects, const projection_camera *camera) {
    const mist_emitter *emitter = &effects->emitter;
    budget budget = pick_budget(effects);
    // Slots that fell out of use would keep their particles, so the number changes only while there are none.
    bool restart = effects->mist.seconds_left <= 0;
    if (restart)
        effects->mist.slots = budget.particles;
    emit_mist(effects, camera);
    if (effects->mist.seconds_left > 0) {
        mist_follow_line(&effects->mist, emitter->cone.point, effects->mist_seconds, restart);
        float margin = MIST_CLOUD_METRES * emitter->scale + glms_vec3_norm(emitter->cone.wide) * emitter->cone.depth;
        mist_colliders_gather(&effects->colliders, effects->world, emitter->nozzle, &emitter->cone, margin,
                              budget.triangles);
        mist_move(&effects->mist, effects->gl, &effects->colliders, effects->mist_seconds, emitter->scale);
        float clear = emitter->cone.lands ? aim_ring_radius(camera, &emitter->cone) : 0;
        mist_draw(&effects->mist, effects->gl, camera, clear);
    }
    effects->mist_seconds = 0;
}

static void draw_stencil(effects *effects, const projection_camera *camera) {
    const sb_world_info *world = sb_world_get_info(effects->world);
    const surface_grid *grid = effects->state.stencil;
    if (!grid && !world->stencil_image)
        return;
    if (!grid) {
        surface_grid_lay_flat(&effects->flat_card, world->stencil_pose, world->stencil_width, world->stencil_height);
        grid = &effects->flat_card;
    }
    float light = projection_light(effects->world, camera, vec_in(grid->pose.position));
    stencil_card_draw(&effects->card, effects->gl, camera, &effects->mesh, grid, light,
                      effects->state.placing ? 0.75f : 1);
    if (glms_vec3_norm2(effects->state.marks.mirror.normal) == 0)
        return;
    surface_grid twin = surface_marks_mirror_grid(&effects->state.marks.mirror, grid);
    stencil_card_draw(&effects->card, effects->gl, camera, &effects->mesh, &twin, light, 0.5f);
}

static void draw_figures_stencils(effects *effects, const projection_camera *camera) {
    for (int i = 0; i < EFFECTS_MAX_FIGURES; i++) {
        const effects_figure *figure = &effects->state.figures[i];
        if (!figure->shown || figure->stencil_size.x == 0)
            continue;
        surface_grid_lay_flat(&effects->flat_card, figure->stencil_pose, figure->stencil_size.x,
                              figure->stencil_size.y);
        stencil_card_draw(effects->figure_cards[i], effects->gl, camera, &effects->mesh, &effects->flat_card,
                          projection_light(effects->world, camera, vec_in(figure->stencil_pose.position)),
                          FIGURE_CARD_OPACITY);
    }
}

static void draw_sketch(const effects *effects, const projection_camera *camera) {
    const effects_sketch *sketch = &effects->state.sketch;
    effects->gl->UseProgram(effects->sketch_program);
    effects->gl->Uniform1f(2, sketch->framed);
    effects->gl->Uniform1f(3, sketch->opacity);
    effects->gl->BindTextureUnit(0, sketch->texture);
    surface_grid_mesh_draw(&effects->mesh, effects->gl, camera, sketch->grid, SKETCH_DEPTH_BIAS * sketch->grid->width);
    effects->gl->BindTextures(0, 1, NULL);
}

static void draw_twin_ring(effects *effects, const projection_camera *camera) {
    sb_event ray = sb_make_event(SB_OP_SPRAY);
    sb_can_preview(&effects->state.grip, &ray);
    ray = surface_marks_mirror_ray(&effects->state.marks.mirror, ray);
    projection_cone cone = projection_make_cone(effects->world, &ray, effects->state.grip.scale);
    // The ring is drawn over everything, so one on the model's far side would mislead.
    vec3s way = glms_vec3_sub(cone.point, camera->eye);
    if (cone.lands && glms_vec3_dot(way, cone.normal) < 0 &&
        !sb_raycast(effects->world, vec_out(camera->eye), vec_out(way), 0.98f * glms_vec3_norm(way), (sb_object){0})
             .object.id)
        aim_ring_draw(&effects->ring, effects->gl, camera, &cone, 0.6f);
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
static void warm_up(effects *effects, const projection_camera *camera) {
    surface_grid_lay_flat(&effects->flat_card, (sb_pose){.rotation.w = 1}, 0, 0);
    stencil_card_draw(&effects->card, effects->gl, camera, &effects->mesh, &effects->flat_card, 1, 0);
    mist_move(&effects->mist, effects->gl, &effects->colliders, 0, 1);
    mist_draw(&effects->mist, effects->gl, camera, 0);
    aim_ring_draw(&effects->ring, effects->gl, camera, &effects->cone, 0);
    effects->warm = true;
}

void effects_draw(void *user, const sb_frame *frame) {
    effects *effects = user;
    const sb_grip *grip = &effects->state.grip;
    projection_camera camera = projection_make_camera(frame);
    set_state(effects->gl);
    if (!effects->warm)
        warm_up(effects, &camera);
    surface_marks_draw(&effects->marks, effects->gl, effects->world, &camera, &effects->state.marks);
    if (effects->state.figures)
        figures_draw(effects->state.figures, &effects->can, effects->gl, effects->world, &camera);
    if (effects->state.sketch.grid)
        draw_sketch(effects, &camera);
    if (effects->state.figures)
        draw_figures_stencils(effects, &camera);
    draw_stencil(effects, &camera);
    if (effects->state.figures)
        figures_draw_mist(&effects->figures, effects->state.figures, &effects->mist, &effects->colliders, effects->gl,
                          effects->world, &camera, effects->mist_seconds);
    draw_mist(effects, &camera);
    if (effects->state.show_ring && effects->cone.lands)
        aim_ring_draw(&effects->ring, effects->gl, &camera, &effects->cone, 1 - 0.5f * effects->can.press);
    if (effects->state.show_ring && glms_vec3_norm2(effects->state.marks.mirror.normal) > 0)
        draw_twin_ring(effects, &camera);
    if (effects->state.show_can)
        viewmodel_draw(&effects->can, effects->gl, &camera, grip, paint_color(grip->color, grip->finish));
}
