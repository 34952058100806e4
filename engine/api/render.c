// The API over the renderer: it checks the view and keeps the host's GL state.
#include "api/world.h"
#include "base/memory.h"
#include "render/renderer.h"

#define WIDEST_FOV 179

static bool can_frame(const sb_view *view) {
    return view->width > 0 && view->height > 0 && view->fov > 0 && view->fov <= WIDEST_FOV;
}

void sb_view_frame(sb_view *view, const sb_world *world) {
    if (!world || !error_is_def(view))
        return;
    if (world->info.has_camera) {
        view->eye = world->info.camera_position;
        view->target = v3_out(glms_vec3_add(v3_in(view->eye), v3_in(world->info.camera_forward)));
    } else if (can_frame(view)) {
        camera_frame(view, &world->painting.scene);
    }
}

sb_result sb_renderer_create(sb_world *world, sb_renderer **renderer, sb_error *error) {
    if (!world || !renderer)
        return error_set(error, SB_ERROR_ARGUMENT, "a renderer needs a world and a place for its pointer");
    *renderer = NULL;
    TRY(world_need_gl(world, error));
    size_t lamps = lamps_wanted(&world->painting.scene.look);
    if (lamps > MAX_LAMPS)
        error_warn(&world->painting.rules.warner,
                   "the scene has %zu point and spot lights; only the %d strongest are drawn", lamps, MAX_LAMPS);
    sb_renderer *made = memory_alloc(sizeof *made);
    if (!made)
        return error_memory(error);
    sb_result result;
    WITH_GL(&world->gl, result,
            renderer_start(made, &(render_source){&world->gl, &world->painting, &world->baker->store, world}, error));
    if (result == SB_OK)
        *renderer = made;
    else
        sb_renderer_destroy(made);
    return result;
}

void sb_renderer_destroy(sb_renderer *renderer) {
    if (renderer)
        renderer_free(renderer);
    memory_free(renderer);
}

static sb_result check(const sb_renderer *renderer, const sb_view *view, sb_error *error) {
    if (!renderer || !error_is_def(view))
        return error_set(error, SB_ERROR_ARGUMENT, "drawing needs a renderer, and a view from sb_make_view");
    if (!can_frame(view))
        return error_set(error, SB_ERROR_ARGUMENT,
                         "the view is %d x %d with a fov of %g; each must be above 0, and the fov %d at most",
                         view->width, view->height, (double)view->fov, WIDEST_FOV);
    GLint limit = 0;
    renderer->context.gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    if (view->width > limit || view->height > limit)
        return error_set(error, SB_ERROR_LIMIT, "the view is %d x %d; the driver's limit is %d a side", view->width,
                         view->height, limit);
    vec3s ahead = glms_vec3_sub(v3_in(view->target), v3_in(view->eye));
    if (!v3_finite(ahead) || glms_vec3_eq(ahead, 0))
        return error_set(error, SB_ERROR_ARGUMENT, "the view's eye and target must be finite, and apart");
    if ((unsigned)view->mode > SB_MODE_SPLIT || (unsigned)view->quality > SB_QUALITY_HIGH)
        return error_set(error, SB_ERROR_ARGUMENT, "the view's mode or quality is unknown");
    if (!(view->scale >= 0.1f && view->scale <= 1))
        return error_set(error, SB_ERROR_ARGUMENT, "the view's scale is %g; it must be 0.1 to 1", (double)view->scale);
    if (!(view->split >= 0 && view->split <= 1))
        return error_set(error, SB_ERROR_ARGUMENT, "the view's split is %g; it must be 0 to 1", (double)view->split);
    if (!(view->torch >= 0 && isfinite(view->torch)))
        return error_set(error, SB_ERROR_ARGUMENT, "the view's torch is %g; it must be 0 or more", (double)view->torch);
    if (!(view->near_clip >= 0 && view->near_clip <= 1e15f))
        return error_set(error, SB_ERROR_ARGUMENT, "the view's near_clip is %g; it must be 0 to 1e15",
                         (double)view->near_clip);
    if (!(view->orthographic == 0 || (view->orthographic >= 1e-9f && view->orthographic <= 1e15f)))
        return error_set(error, SB_ERROR_ARGUMENT,
                         "the view's orthographic height is %g; it must be 0, or 1e-9 to 1e15",
                         (double)view->orthographic);
    if (!(fabsf(view->exposure) <= 8))
        return error_set(error, SB_ERROR_ARGUMENT, "the view's exposure is %g; it must be -8 to 8",
                         (double)view->exposure);
    if (!(view->blur >= 0 && view->blur <= 0.1f))
        return error_set(error, SB_ERROR_ARGUMENT, "the view's blur is %g; it must be 0 to 0.1", (double)view->blur);
    if (!(view->focus >= 0 && view->focus <= 1e15f))
        return error_set(error, SB_ERROR_ARGUMENT, "the view's focus is %g; it must be 0 to 1e15", (double)view->focus);
    if (isnan(view->time))
        return error_set(error, SB_ERROR_ARGUMENT, "the view's time is not a number");
    return SB_OK;
}

static sb_result show(sb_renderer *renderer, const sb_view *view, sb_error *error) {
    TRY(shader_warm_up_step(renderer, view, error));
    // A photo that was read between two frames may have been far larger than they are.
    if (renderer->copy.framebuffer)
        render_target_free(&renderer->copy, renderer->context.gl);
    return renderer_draw(renderer, view, error);
}

// Without `rgb` it draws into the view's framebuffer.
static sb_result draw(sb_renderer *renderer, sb_view view, uint8_t *rgb, sb_error *error) {
    sb_viewpoint seen = {view.eye,
                         v3_out(glms_vec3_sub(v3_in(view.target), v3_in(view.eye))),
                         view.fov,
                         (int)ceilf((float)view.width * view.scale),
                         (int)ceilf((float)view.height * view.scale),
                         view.orthographic};
    TRY(sb_stream(renderer->context.source.world, &seen, 1, rgb != NULL, error));
    view.unlit |= view.paint_only;
    view.mode = view.paint_only ? SB_MODE_BAKED : view.mode;
    sb_result result;
    WITH_GL(renderer->context.gl, result,
            rgb ? renderer_read(renderer, &view, rgb, error) : show(renderer, &view, error));
    return result;
}

sb_result sb_render(sb_renderer *renderer, const sb_view *view, sb_error *error) {
    TRY(check(renderer, view, error));
    if (view->framebuffer && !renderer->context.gl->IsFramebuffer(view->framebuffer))
        return error_set(error, SB_ERROR_ARGUMENT, "the view's framebuffer, %u, does not exist", view->framebuffer);
    return draw(renderer, *view, NULL, error);
}

sb_result sb_render_pixels(sb_renderer *renderer, const sb_view *view, uint8_t *rgb, sb_error *error) {
    TRY(check(renderer, view, error));
    return rgb ? draw(renderer, *view, rgb, error)
               : error_set(error, SB_ERROR_ARGUMENT, "there is no place for the pixels");
}
