#include "render/occlusion.h"

// As in shaders/render/contact_shadow.glsl.
typedef struct contact_shadow_uniforms {
    mat4s offset_from_box;
    vec4s half_size_reach, rounding_strength_floor;
} contact_shadow_uniforms;

static void draw_contact_shadow(const render_context *context, const camera *camera, const object *prop,
                                float strength) {
    box bounds = scene_object_bounds(prop);
    vec3s half = glms_vec3_sub(bounds.high, box_center(bounds));
    pose offset = {prop->pose.turn, glms_vec3_sub(pose_point(&prop->pose, box_center(bounds)), camera->eye)};
    contact_shadow_uniforms uniforms = {pose_matrix(&offset),
                                        glms_vec4(half, (half.x + half.y + half.z) * 0.4f),
                                        {{context->vertices.shapes.items[prop->shape->index].rounding, strength,
                                          camera_bounds_of(prop).low.y - camera->eye.y}}};
    context->gl->Uniform4fv(0, sizeof uniforms / sizeof(vec4s), (const float *)&uniforms);
    context->gl->DrawArrays(GL_TRIANGLE_STRIP, 0, 14);
}

void occlusion_draw_contact_shadows(render_context *context, const camera *camera, GLuint depth, float strength) {
    const gpu *gl = context->gl;
    render_context_bind(context, 0, depth);
    gl->BindVertexArray(context->empty_array);
    gl->Disable(GL_DEPTH_TEST);
    gl->Enable(GL_CULL_FACE);
    gl->Enablei(GL_BLEND, 0);
    gl->BlendFunci(0, GL_ZERO, GL_SRC_COLOR);
    for (const draw_item *item = context->items.items; item < context->items.items + context->items.count; item++)
        if (item->object->info.prop && item->part == item->object->shape->surface.mesh.parts &&
            programs_use(&context->programs, gl, PROGRAM_CONTACT_SHADOW, 0))
            draw_contact_shadow(context, camera, item->object, strength);
    gl->Disablei(GL_BLEND, 0);
    gl->Disable(GL_CULL_FACE);
    gl->Enable(GL_DEPTH_TEST);
}

sb_result occlusion_compute(occlusion *occlusion, render_context *context, const camera *camera, GLuint depth,
                            float radius, sb_error *error) {
    const gpu *gl = context->gl;
    render_target_def def = {camera->width, camera->height, .color = GL_R8};
    TRY(render_target_resize(&occlusion->noisy, gl, def, error));
    TRY(render_target_resize(&occlusion->blurred, gl, def, error));
    gl->BindFramebuffer(GL_FRAMEBUFFER, occlusion->noisy.framebuffer);
    render_context_bind(context, 0, depth);
    if (programs_use(&context->programs, gl, PROGRAM_SSAO, 0))
        gl->Uniform1f(0, radius);
    render_context_draw_fullscreen(context, PROGRAM_SSAO, 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, occlusion->blurred.framebuffer);
    render_context_bind(context, 1, occlusion->noisy.color);
    render_context_draw_fullscreen(context, PROGRAM_SSAO_BLUR, 0);
    occlusion_draw_contact_shadows(context, camera, depth, 0.6f);
    render_context_bind(context, UNIT_OCCLUSION, occlusion->blurred.color);
    return SB_OK;
}

void occlusion_free(occlusion *occlusion, const gpu *gl) {
    render_target_free(&occlusion->noisy, gl);
    render_target_free(&occlusion->blurred, gl);
}
