#include "render/renderer.h"

#include "gpu/state.h"
#include "render/ray_bins.h"

// Pixels times live rays. A slow GPU takes about a quarter of a second for this many.
#define MOST_LIVE_WORK 5e8

// What one picture needs.
typedef struct frame_plan {
    const sb_view *view;
    preset preset;
    camera camera;
    draw_options baked, live;
    int split; // columns left of this are baked, and the rest live
    bool binned;
    bool depth_prepass; // the picture's depth is drawn before its colour
    const render_target *target;
} frame_plan;

sb_result renderer_start(sb_renderer *renderer, const render_source *source, sb_error *error) {
    *renderer = (sb_renderer){.context = {.gl = source->gl, .scene = &source->painting->scene, .source = *source},
                              .driver = gpu_class_of((const char *)source->gl->GetString(GL_RENDERER))};
    return render_context_sync(&renderer->context, error);
}

void renderer_free(sb_renderer *renderer) {
    const gpu *gl = renderer->context.gl;
    render_context_free(&renderer->context);
    lighting_free(&renderer->lighting, gl);
    occlusion_free(&renderer->occlusion, gl);
    defocus_free(&renderer->defocus, gl);
    render_target_free(&renderer->picture, gl);
    render_target_free(&renderer->multisampled, gl);
    render_target_free(&renderer->antialiased, gl);
    render_target_free(&renderer->copy, gl);
    gl->DeleteBuffers(1, &renderer->bins);
}

static int scaled(int pixels, float scale) {
    return (int)fmaxf(roundf((float)pixels * scale), 1);
}

static frame_plan plan_frame(const sb_renderer *renderer, const sb_view *view) {
    int width = scaled(view->width, view->scale), height = scaled(view->height, view->scale);
    frame_plan plan = {.view = view,
                       .preset = preset_for(view->quality, renderer->driver, view->scale),
                       .camera = camera_of_view(renderer->context.scene, view, width, height)};
    float baked_share = view->mode == SB_MODE_SPLIT ? view->split : (float)(view->mode == SB_MODE_BAKED);
    plan.split = (int)roundf((float)width * baked_share);
    // The ray bins come from single-sampled depth, so they could miss a surface that only some samples show.
    if (view->mode != SB_MODE_BAKED)
        plan.preset.samples = 1;
    if (view->unlit)
        plan.preset = (preset){.samples = 1, .anisotropy = 1, .paint_taps = 16};
    unsigned common = view->unlit ? VARIANT_UNLIT : VARIANT_REFLECT;
    common |= view->paint_only ? VARIANT_PAINT_ONLY : 0u;
    common |= (plan.preset.fast ? VARIANT_FAST : 0u) | (plan.preset.ssao ? VARIANT_SSAO : 0u);
    common |= view->torch > 0 ? VARIANT_TORCH : 0u;
    plan.binned = plan.split < width && !view->plain_loop;
    plan.depth_prepass = plan.split < width || plan.preset.ssao;
    plan.baked.variant = common | VARIANT_PAINT;
    plan.live.variant = common | VARIANT_LIVE | (plan.binned ? VARIANT_BINNED : 0u);
    plan.target = plan.preset.samples > 1 ? &renderer->multisampled : &renderer->picture;
    return plan;
}

// Brings the lighting up to date, and leaves the visible parts in the draw list.
static sb_result prepare_light(sb_renderer *renderer, frame_plan *plan, sb_error *error) {
    render_context *context = &renderer->context;
    lighting *lighting = &renderer->lighting;
    if (!plan->view->unlit) {
        TRY(lighting_update(lighting, context, &plan->preset, error));
        plan->baked = lighting_options(lighting, plan->baked.variant);
        plan->live = lighting_options(lighting, plan->live.variant);
    }
    draw_list_build(context, &plan->camera, draw_list_whole_window());
    if (!(draw_list_variants(context, &plan->baked) & VARIANT_REFLECT))
        return SB_OK;
    bool drawn = lighting->reflection_map;
    TRY(lighting_bind_reflection_map(lighting, context, error));
    if (!drawn)
        draw_list_build(context, &plan->camera, draw_list_whole_window());
    return SB_OK;
}

// The SSAO radius is a share of the scene's size, but outdoors no more than 35 cm.
static float ssao_radius(const render_context *context) {
    float share = glms_vec3_distance(context->reflection_box.low, context->reflection_box.high) * 0.04f;
    return context->environment.outdoors ? fminf(share, 0.35f) : share;
}

static sb_result draw_depth_prepass(sb_renderer *renderer, const frame_plan *plan, sb_error *error) {
    render_context *context = &renderer->context;
    const gpu *gl = context->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, renderer->picture.framebuffer);
    gl->ClearBufferfv(GL_DEPTH, 0, &(float){1});
    gl->ColorMaski(0, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_list_depth(context, &plan->camera, false);
    gl->ColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    // Sampling a texture that is attached to the bound framebuffer is undefined, even in a compute shader.
    gl->BindFramebuffer(GL_FRAMEBUFFER, renderer->picture.color_only);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, STORAGE_RING, context->ring.buffer);
    if (plan->binned)
        TRY(ray_bins_fill(&renderer->bins, context, &plan->camera, renderer->picture.depth, error));
    if (plan->preset.ssao)
        TRY(occlusion_compute(&renderer->occlusion, context, &plan->camera, renderer->picture.depth,
                              ssao_radius(context), error));
    return SB_OK;
}

// The live side is drawn in bands that are sent to the GPU one by one, so that none comes near a driver's watchdog.
static void draw_sides(render_context *context, const frame_plan *plan, draw_list_pass *draw) {
    const gpu *gl = context->gl;
    const int edges[] = {0, plan->split, plan->camera.width}, height = plan->camera.height;
    gl->Enablei(GL_SCISSOR_TEST, 0);
    for (int side = 0; side < 2; side++) {
        int width = edges[side + 1] - edges[side];
        int bands = side ? 1 + (int)((double)width * height * context->ring.count / MOST_LIVE_WORK) : 1;
        for (int band = 0; band < bands && width > 0; band++) {
            gl->ScissorIndexed(0, edges[side], height * band / bands, width,
                               height * (band + 1) / bands - height * band / bands);
            draw(context, &plan->camera, side ? &plan->live : &plan->baked);
            if (bands > 1)
                gl->Flush();
        }
    }
    gl->Disablei(GL_SCISSOR_TEST, 0);
}

// In the studio, an animated model casts its shadow on an invisible floor, which shows where its feet are.
static void draw_background(render_context *context, const frame_plan *plan) {
    unsigned variant = plan->preset.fast ? VARIANT_FAST : 0;
    if (!context->environment.outdoors && context->scene->animation.clips.count > 0) {
        const draw_light *light = &plan->baked.lights[plan->baked.light_count - 1];
        context->gl->BindBufferBase(GL_UNIFORM_BUFFER, BLOCK_LIGHT_VOLUME, light->block);
        render_context_bind(context, UNIT_SHADOW, light->shadow);
        variant |= VARIANT_SHADOW_CATCHER;
    }
    render_context_draw_background(context, variant);
}

static void draw_scene(render_context *context, const frame_plan *plan) {
    const gpu *gl = context->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, plan->target->framebuffer);
    if (!plan->depth_prepass || plan->preset.samples > 1)
        gl->ClearBufferfv(GL_DEPTH, 0, &(float){1});
    else if (plan->preset.ssao)
        draw_list_sort_by_state(context, &plan->baked);
    if (plan->view->unlit)
        gl->ClearBufferfv(GL_COLOR, 0, (const float[]){0.3f, 0.3f, 0.3f, plan->view->paint_only ? 0 : 1});
    draw_sides(context, plan, draw_list_opaque);
    if (!plan->view->unlit && !plan->preset.ssao) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, plan->target->color_only);
        occlusion_draw_contact_shadows(context, &plan->camera, plan->target->depth, 0.5f);
        gl->BindFramebuffer(GL_FRAMEBUFFER, plan->target->framebuffer);
    }
    if (!plan->view->unlit)
        draw_background(context, plan);
    draw_sides(context, plan, draw_list_transparent);
}

static void call_draw_more(render_context *context, const frame_plan *plan) {
    const camera *camera = &plan->camera;
    sb_frame frame = {.width = camera->width, .height = camera->height, .to_sun = v3_out(context->environment.to_sun)};
    mat4s view = glms_translate(camera->turn, glms_vec3_negate(camera->eye));
    memcpy(frame.view, view.raw, sizeof frame.view);
    memcpy(frame.projection, camera->projection.raw, sizeof frame.projection);
    context->gl->BindSamplers(0, STATE_TEXTURE_UNITS, NULL);
    plan->view->draw_more(plan->view->user, &frame);
    state_reset(context->gl);
    context->programs.in_use = 0;
}

static void copy_through_program(render_context *context, GLuint picture, program_kind kind, unsigned variant,
                                 GLuint framebuffer, int width, int height) {
    context->gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    context->gl->ViewportIndexedf(0, 0, 0, (float)width, (float)height);
    render_context_bind(context, 0, picture);
    render_context_draw_fullscreen(context, kind, variant);
}

static sb_result present(sb_renderer *renderer, const frame_plan *plan, sb_error *error) {
    render_context *context = &renderer->context;
    const gpu *gl = context->gl;
    const sb_view *view = plan->view;
    int width = plan->camera.width, height = plan->camera.height;
    const render_target *last = &renderer->picture;
    program_kind kind = plan->preset.samples == 1 && !view->unlit ? PROGRAM_ANTIALIAS : PROGRAM_COPY;
    gl->Disable(GL_DEPTH_TEST);
    if (plan->preset.samples > 1)
        gl->BlitNamedFramebuffer(plan->target->framebuffer, last->framebuffer, 0, 0, width, height, 0, 0, width, height,
                                 GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (view->blur > 0 && !view->unlit) {
        render_context_set_camera(context, &plan->camera); // the host's drawing may have unbound the frame's uniforms
        TRY(defocus_apply(&renderer->defocus, context, view, last, error));
        last = &renderer->defocus.result;
    }
    if (kind == PROGRAM_ANTIALIAS && (width != view->width || height != view->height)) {
        TRY(render_target_resize(&renderer->antialiased, gl, (render_target_def){width, height, .color = GL_RGBA8},
                                 error));
        copy_through_program(context, last->color, kind, 0, renderer->antialiased.framebuffer, width, height);
        last = &renderer->antialiased;
        kind = PROGRAM_COPY;
    }
    copy_through_program(context, last->color, kind, plan->baked.variant & VARIANT_PAINT_ONLY, view->framebuffer,
                         view->width, view->height);
    if (view->mode == SB_MODE_SPLIT && !view->unlit) {
        gl->Enablei(GL_SCISSOR_TEST, 0);
        gl->ScissorIndexed(0, plan->split * view->width / width - 1, 0, 2, view->height);
        gl->ClearBufferfv(GL_COLOR, 0, (const float[]){1, 1, 1, 1});
        gl->Disablei(GL_SCISSOR_TEST, 0);
    }
    return SB_OK;
}

static sb_result program_failure(const render_context *context, sb_error *error) {
    if (error && context->programs.failure.code != SB_OK)
        *error = context->programs.failure;
    return context->programs.failure.code;
}

// Frees the targets that a picture of another size has left, such as a photo that was taken between two frames.
static void free_other_sizes(sb_renderer *renderer, int width, int height) {
    const gpu *gl = renderer->context.gl;
    if (renderer->picture.def.width == width && renderer->picture.def.height == height)
        return;
    render_target_free(&renderer->multisampled, gl);
    render_target_free(&renderer->antialiased, gl);
    occlusion_free(&renderer->occlusion, gl);
    defocus_free(&renderer->defocus, gl);
}

sb_result renderer_draw(sb_renderer *renderer, const sb_view *view, sb_error *error) {
    render_context *context = &renderer->context;
    const gpu *gl = context->gl;
    TRY(render_context_sync(context, error));
    frame_plan plan = plan_frame(renderer, view);
    render_target_def def = {plan.camera.width, plan.camera.height, 1, GL_RGBA8, true};
    free_other_sizes(renderer, def.width, def.height);
    TRY(render_target_resize(&renderer->picture, gl, def, error));
    def.samples = plan.preset.samples;
    if (def.samples > 1)
        TRY(render_target_resize(&renderer->multisampled, gl, def, error));

    if (view->mode != SB_MODE_BAKED)
        TRY(live_ring_sync(&context->ring, gl, context->source.painting, error));
    context->time = view->time;
    context->torch = view->torch;
    context->exposure = 0; // for the reflection map, which outlasts this picture
    context->paint_taps = plan.preset.paint_taps;
    context->programs.in_use = 0;
    context->programs.failure.code = SB_OK;
    gpu_materials_set_filtering(&context->materials, gl, &plan.preset);
    ray_bins_choose_tiles(context, def.width, def.height);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_LEQUAL);
    gl->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS); // always, since llvmpipe compiles every shader again when it changes
    sb_result lit = prepare_light(renderer, &plan, error);
    // Shadows that were drawn without one of their programs must not be kept for later frames.
    if (context->programs.failure.code != SB_OK)
        lighting_forget(&renderer->lighting, gl);
    TRY(lit);
    TRY(program_failure(context, error));
    lamps_bind(&renderer->lighting.lamps, gl, plan.preset.fast);
    context->exposure = view->exposure;
    render_context_set_camera(context, &plan.camera);
    if (plan.depth_prepass)
        TRY(draw_depth_prepass(renderer, &plan, error));
    draw_scene(context, &plan);
    if (!view->unlit)
        lamps_draw_halos(&renderer->lighting.lamps, context);
    if (view->draw_more)
        call_draw_more(context, &plan);
    TRY(present(renderer, &plan, error));
    return program_failure(context, error);
}

sb_result renderer_read(sb_renderer *renderer, const sb_view *view, uint8_t *rgb, sb_error *error) {
    const gpu *gl = renderer->context.gl;
    TRY(render_target_resize(&renderer->copy, gl, (render_target_def){view->width, view->height, .color = GL_RGBA8},
                             error));
    sb_view off_screen = *view;
    off_screen.framebuffer = renderer->copy.framebuffer;
    TRY(renderer_draw(renderer, &off_screen, error));
    gl->ReadPixels(0, 0, view->width, view->height, view->paint_only ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE, rgb);
    size_t row = (size_t)view->width * (view->paint_only ? 4 : 3);
    for (uint8_t *top = rgb, *bottom = rgb + row * (size_t)(view->height - 1); top < bottom; top += row, bottom -= row)
        for (size_t i = 0; i < row; i++) {
            uint8_t kept = top[i];
            top[i] = bottom[i];
            bottom[i] = kept;
        }
    return SB_OK;
}
