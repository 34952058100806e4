#include "render/occlusion.h"

// As in shaders/render/contact.glsl.
typedef struct contact_uniforms {
    mat4s offset_from_box;
    vec4s half_size_reach, rounding_strength_floor;
} contact_uniforms;

static void shade_prop(const rig *rig, const camera *camera, const object *prop, float strength) {
    box bounds = prop->shape->bounds;
    vec3s half = glms_vec3_sub(bounds.high, box_center(bounds));
    pose offset = {prop->pose.turn, glms_vec3_sub(pose_point(&prop->pose, box_center(bounds)), camera->eye)};
    contact_uniforms uniforms = {
        pose_matrix(&offset),
        glms_vec4(half, (half.x + half.y + half.z) * 0.4f),
        {{rig->vertices.items[prop->shape->index].rounding, strength, camera_bounds_of(prop).low.y - camera->eye.y}}};
    rig->gl->Uniform4fv(0, sizeof uniforms / sizeof(vec4s), (const float *)&uniforms);
    rig->gl->DrawArrays(GL_TRIANGLE_STRIP, 0, 14);
}

void occlusion_shade_props(rig *rig, const camera *camera, GLuint depth, float strength) {
    const gpu *gl = rig->gl;
    gl->TextureBarrier();
    rig_bind(rig, 0, depth);
    gl->BindVertexArray(rig->empty_array);
    gl->Disable(GL_DEPTH_TEST);
    gl->Enable(GL_CULL_FACE);
    gl->Enablei(GL_BLEND, 0);
    gl->BlendFunci(0, GL_ZERO, GL_SRC_COLOR);
    for (const draw_item *item = rig->items.items; item < rig->items.items + rig->items.count; item++)
        if (item->object->info.prop && item->part == item->object->shape->surface.mesh.parts &&
            programs_use(&rig->programs, gl, PROGRAM_CONTACT, 0))
            shade_prop(rig, camera, item->object, strength);
    gl->Disablei(GL_BLEND, 0);
    gl->Disable(GL_CULL_FACE);
    gl->Enable(GL_DEPTH_TEST);
}

sb_result occlusion_find(occlusion *occlusion, rig *rig, const camera *camera, GLuint depth, float radius,
                         sb_error *error) {
    const gpu *gl = rig->gl;
    target_def def = {camera->width, camera->height, .color = GL_R8};
    TRY(target_fit(&occlusion->noisy, gl, def, error));
    TRY(target_fit(&occlusion->smooth, gl, def, error));
    gl->BindFramebuffer(GL_FRAMEBUFFER, occlusion->noisy.framebuffer);
    rig_bind(rig, 0, depth);
    if (programs_use(&rig->programs, gl, PROGRAM_CREASE, 0))
        gl->Uniform1f(0, radius);
    rig_cover(rig, PROGRAM_CREASE, 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, occlusion->smooth.framebuffer);
    rig_bind(rig, 1, occlusion->noisy.color);
    rig_cover(rig, PROGRAM_CREASE_BLUR, 0);
    occlusion_shade_props(rig, camera, depth, 0.6f);
    rig_bind(rig, UNIT_OCCLUSION, occlusion->smooth.color);
    return SB_OK;
}

void occlusion_free(occlusion *occlusion, const gpu *gl) {
    target_free(&occlusion->noisy, gl);
    target_free(&occlusion->smooth, gl);
}
