#include "render/renderer.h"

#include "gpu/state.h"
#include "render/bins.h"

// What one picture needs.
typedef struct shot {
    const sb_view *view;
    preset preset;
    camera camera;
    draw_style baked, live;
    int split; // columns left of this are baked, and the rest live
    bool binned;
    bool depth_first; // the picture's depth is drawn before its colour
    const target *target;
} shot;

sb_result renderer_start(sb_renderer *renderer, const render_source *source, sb_error *error) {
    *renderer = (sb_renderer){.rig = {.gl = source->gl, .scene = source->scene, .source = *source},
                              .software = gpu_is_software(source->gl)};
    return rig_sync(&renderer->rig, error);
}

void renderer_free(sb_renderer *renderer) {
    const gpu *gl = renderer->rig.gl;
    rig_free(&renderer->rig);
    lighting_free(&renderer->lighting, gl);
    occlusion_free(&renderer->occlusion, gl);
    target_free(&renderer->picture, gl);
    target_free(&renderer->multisampled, gl);
    target_free(&renderer->smoothed, gl);
    target_free(&renderer->copy, gl);
    gl->DeleteBuffers(1, &renderer->bins);
}

static int scaled(int pixels, float scale) {
    return (int)fmaxf(roundf((float)pixels * scale), 1);
}

static shot plan(const sb_renderer *renderer, const sb_view *view) {
    int width = scaled(view->width, view->scale), height = scaled(view->height, view->scale);
    shot shot = {.view = view,
                 .preset = preset_for(view->quality, renderer->software),
                 .camera = camera_of_view(renderer->rig.scene, view, width, height)};
    float baked_share = view->mode == SB_MODE_SPLIT ? view->split : (float)(view->mode == SB_MODE_BAKED);
    shot.split = (int)roundf((float)width * baked_share);
    // With several samples, a pixel could show a surface that its bin was not made for.
    if (view->mode != SB_MODE_BAKED)
        shot.preset.samples = 1;
    if (view->unlit)
        shot.preset = (preset){.samples = 1, .anisotropy = 1};
    unsigned common = view->unlit ? VARIANT_UNLIT : VARIANT_REFLECT;
    common |= (shot.preset.fast ? VARIANT_FAST : 0u) | (shot.preset.creases ? VARIANT_OCCLUDED : 0u);
    shot.binned = shot.split < width && !view->plain_loop;
    shot.depth_first = shot.split < width || shot.preset.creases;
    shot.baked.variant = common | VARIANT_PAINT;
    shot.live.variant = common | VARIANT_LIVE | (shot.binned ? VARIANT_BINNED : 0u);
    shot.target = shot.preset.samples > 1 ? &renderer->multisampled : &renderer->picture;
    return shot;
}

// Leaves the parts in view listed.
static sb_result prepare_light(sb_renderer *renderer, shot *shot, sb_error *error) {
    rig *rig = &renderer->rig;
    lighting *lighting = &renderer->lighting;
    if (!shot->view->unlit) {
        TRY(lighting_update(lighting, rig, shot->preset.shadow_size, error));
        shot->baked.lights = shot->live.lights = lighting->lights;
        shot->baked.light_count = shot->live.light_count = lighting->zone_count;
    }
    draws_gather(rig, &shot->camera, draws_whole_window());
    if (!(draws_variants(rig, &shot->baked) & VARIANT_REFLECT))
        return SB_OK;
    bool drawn = lighting->surroundings;
    TRY(lighting_reflect(lighting, rig, error));
    if (!drawn)
        draws_gather(rig, &shot->camera, draws_whole_window());
    return SB_OK;
}

// Things shade each other over some tens of centimetres outdoors, and over a share of a lone model's size.
static float crease_radius(const rig *rig) {
    float share = glms_vec3_distance(rig->mirror_box.low, rig->mirror_box.high) * 0.04f;
    return rig->climate.outdoors ? fminf(share, 0.35f) : share;
}

static sb_result prepare_depth(sb_renderer *renderer, const shot *shot, sb_error *error) {
    rig *rig = &renderer->rig;
    const gpu *gl = rig->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, renderer->picture.framebuffer);
    gl->ClearBufferfv(GL_DEPTH, 0, &(float){1});
    gl->ColorMaski(0, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draws_depth(rig, &shot->camera, false);
    gl->ColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, STORAGE_RING, rig->source.ring->buffer);
    if (shot->binned)
        TRY(bins_fill(&renderer->bins, rig, &shot->camera, renderer->picture.depth, error));
    if (shot->preset.creases)
        TRY(occlusion_find(&renderer->occlusion, rig, &shot->camera, renderer->picture.depth, crease_radius(rig),
                           error));
    return SB_OK;
}

static void draw_sides(rig *rig, const shot *shot, draws_pass *draw) {
    const int edges[] = {0, shot->split, shot->camera.width};
    if (shot->view->mode == SB_MODE_SPLIT)
        rig->gl->Enablei(GL_SCISSOR_TEST, 0);
    for (int side = 0; side < 2; side++) {
        rig->gl->ScissorIndexed(0, edges[side], 0, edges[side + 1] - edges[side], shot->camera.height);
        if (edges[side + 1] > edges[side])
            draw(rig, &shot->camera, side ? &shot->live : &shot->baked);
    }
    rig->gl->Disablei(GL_SCISSOR_TEST, 0);
}

static void draw_scene(rig *rig, const shot *shot) {
    const gpu *gl = rig->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, shot->target->framebuffer);
    if (!shot->depth_first || shot->preset.samples > 1)
        gl->ClearBufferfv(GL_DEPTH, 0, &(float){1});
    if (shot->view->unlit)
        gl->ClearBufferfv(GL_COLOR, 0, (const float[]){0.3f, 0.3f, 0.3f, 1});
    draw_sides(rig, shot, draws_solid);
    if (!shot->view->unlit && !shot->preset.creases)
        occlusion_shade_props(rig, &shot->camera, shot->target->depth, 0.5f);
    if (!shot->view->unlit)
        rig_draw_background(rig, shot->preset.fast ? VARIANT_FAST : 0);
    draw_sides(rig, shot, draws_see_through);
}

static void let_host_draw(rig *rig, const shot *shot) {
    const camera *camera = &shot->camera;
    sb_frame frame = {.width = camera->width, .height = camera->height, .to_sun = v3_out(rig->climate.to_sun)};
    mat4s view = glms_translate(camera->turn, glms_vec3_negate(camera->eye));
    memcpy(frame.view, view.raw, sizeof frame.view);
    memcpy(frame.projection, camera->projection.raw, sizeof frame.projection);
    rig->gl->BindSamplers(0, STATE_TEXTURE_UNITS, NULL);
    shot->view->draw_more(shot->view->user, &frame);
    state_reset(rig->gl);
    rig->programs.in_use = 0;
}

static void transfer(rig *rig, GLuint picture, program_kind kind, GLuint framebuffer, int width, int height) {
    rig->gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    rig->gl->ViewportIndexedf(0, 0, 0, (float)width, (float)height);
    rig_bind(rig, 0, picture);
    rig_cover(rig, kind, 0);
}

static sb_result present(sb_renderer *renderer, const shot *shot, sb_error *error) {
    rig *rig = &renderer->rig;
    const gpu *gl = rig->gl;
    const sb_view *view = shot->view;
    int width = shot->camera.width, height = shot->camera.height;
    const target *last = &renderer->picture;
    program_kind kind = shot->preset.samples == 1 && !view->unlit ? PROGRAM_SMOOTH : PROGRAM_COPY;
    gl->Disable(GL_DEPTH_TEST);
    if (shot->preset.samples > 1)
        gl->BlitNamedFramebuffer(shot->target->framebuffer, last->framebuffer, 0, 0, width, height, 0, 0, width, height,
                                 GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (kind == PROGRAM_SMOOTH && (width != view->width || height != view->height)) {
        TRY(target_fit(&renderer->smoothed, gl, (target_def){width, height, .color = GL_RGBA8}, error));
        transfer(rig, last->color, kind, renderer->smoothed.framebuffer, width, height);
        last = &renderer->smoothed;
        kind = PROGRAM_COPY;
    }
    transfer(rig, last->color, kind, view->framebuffer, view->width, view->height);
    if (view->mode == SB_MODE_SPLIT && !view->unlit) {
        gl->Enablei(GL_SCISSOR_TEST, 0);
        gl->ScissorIndexed(0, shot->split * view->width / width - 1, 0, 2, view->height);
        gl->ClearBufferfv(GL_COLOR, 0, (const float[]){1, 1, 1, 1});
        gl->Disablei(GL_SCISSOR_TEST, 0);
    }
    return SB_OK;
}

sb_result renderer_draw(sb_renderer *renderer, const sb_view *view, sb_error *error) {
    rig *rig = &renderer->rig;
    const gpu *gl = rig->gl;
    TRY(rig_sync(rig, error));
    shot shot = plan(renderer, view);
    target_def def = {shot.camera.width, shot.camera.height, 1, GL_RGBA8, true};
    TRY(target_fit(&renderer->picture, gl, def, error));
    def.samples = shot.preset.samples;
    if (def.samples > 1)
        TRY(target_fit(&renderer->multisampled, gl, def, error));

    rig->time = view->time;
    rig->programs.in_use = 0;
    rig->programs.failure.code = SB_OK;
    skins_set_filtering(&rig->skins, gl, &shot.preset);
    bins_choose_tiles(rig, def.width, def.height);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_LEQUAL);
    gl->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS); // always, since llvmpipe compiles every shader again when it changes
    TRY(prepare_light(renderer, &shot, error));
    rig_look_through(rig, &shot.camera);
    if (shot.depth_first)
        TRY(prepare_depth(renderer, &shot, error));
    draw_scene(rig, &shot);
    if (view->draw_more)
        let_host_draw(rig, &shot);
    TRY(present(renderer, &shot, error));
    if (error && rig->programs.failure.code != SB_OK)
        *error = rig->programs.failure;
    return rig->programs.failure.code;
}

sb_result renderer_read(sb_renderer *renderer, const sb_view *view, uint8_t *rgb, sb_error *error) {
    const gpu *gl = renderer->rig.gl;
    TRY(target_fit(&renderer->copy, gl, (target_def){view->width, view->height, .color = GL_RGBA8}, error));
    sb_view off_screen = *view;
    off_screen.framebuffer = renderer->copy.framebuffer;
    TRY(renderer_draw(renderer, &off_screen, error));
    gl->ReadPixels(0, 0, view->width, view->height, GL_RGB, GL_UNSIGNED_BYTE, rgb);
    size_t row = (size_t)view->width * 3;
    for (uint8_t *top = rgb, *bottom = rgb + row * (size_t)(view->height - 1); top < bottom; top += row, bottom -= row)
        for (size_t i = 0; i < row; i++) {
            uint8_t kept = top[i];
            top[i] = bottom[i];
            bottom[i] = kept;
        }
    return SB_OK;
}
