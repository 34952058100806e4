#include "render/defocus.h"

#define WIDEST_BLUR 8.0f // a radius, in pixels of the small picture; the cost grows with its square

static void draw_pass(render_context *context, program_kind kind, vec4s uniform, const render_target *into) {
    const gpu *gl = context->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, into->framebuffer);
    gl->ViewportIndexedf(0, 0, 0, (float)into->def.width, (float)into->def.height);
    if (programs_use(&context->programs, gl, kind, 0))
        gl->Uniform4fv(0, 1, uniform.raw);
    render_context_draw_fullscreen(context, kind, 0);
}

sb_result defocus_apply(defocus *defocus, render_context *context, const sb_view *view, const render_target *picture,
                        sb_error *error) {
    const gpu *gl = context->gl;
    int width = picture->def.width, height = picture->def.height;
    float radius = view->blur / 2 * (float)int_max(width, height), scale = fminf(1, WIDEST_BLUR / radius);
    render_target_def small = {(int)ceilf((float)width * scale), (int)ceilf((float)height * scale),
                               .color = GL_RGBA16F};
    TRY(render_target_resize(&defocus->small, gl, small, error));
    TRY(render_target_resize(&defocus->blurred, gl, small, error));
    TRY(render_target_resize(&defocus->result, gl, (render_target_def){width, height, .color = GL_RGBA8}, error));
    float focus = view->focus > 0 ? view->focus : glms_vec3_distance(v3_in(view->eye), v3_in(view->target));
    vec4s uniform = {{focus, radius * scale, 1 / (float)small.width, 1 / (float)small.height}};

    render_context_bind(context, 0, picture->color);
    render_context_bind(context, 1, picture->depth);
    draw_pass(context, PROGRAM_DEFOCUS_SHRINK, uniform, &defocus->small);
    render_context_bind(context, 0, defocus->small.color);
    draw_pass(context, PROGRAM_DEFOCUS_GATHER, uniform, &defocus->blurred);
    render_context_bind(context, 0, picture->color);
    render_context_bind(context, 2, defocus->blurred.color);
    draw_pass(context, PROGRAM_DEFOCUS_MIX, uniform, &defocus->result);
    return SB_OK;
}

void defocus_free(defocus *defocus, const gpu *gl) {
    render_target_free(&defocus->small, gl);
    render_target_free(&defocus->blurred, gl);
    render_target_free(&defocus->result, gl);
}
