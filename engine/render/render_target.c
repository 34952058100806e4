#include "render/render_target.h"

#include "base/error.h"

static GLuint attach(const render_target *target, const gpu *gl, GLenum attachment, GLenum format) {
    const render_target_def *def = &target->def;
    GLuint name = 0;
    if (def->samples > 1) {
        gl->CreateRenderbuffers(1, &name);
        gl->NamedRenderbufferStorageMultisample(name, def->samples, format, def->width, def->height);
        gl->NamedFramebufferRenderbuffer(target->framebuffer, attachment, GL_RENDERBUFFER, name);
    } else {
        name = gpu_texture(gl, format, def->width, def->height, 1);
        gl->NamedFramebufferTexture(target->framebuffer, attachment, name, 0);
    }
    return name;
}

sb_result render_target_resize(render_target *target, const gpu *gl, render_target_def def, sb_error *error) {
    if (target->def.width == def.width && target->def.height == def.height)
        return SB_OK;
    render_target_free(target, gl);
    target->def = def;
    gl->CreateFramebuffers(1, &target->framebuffer);
    target->color = attach(target, gl, GL_COLOR_ATTACHMENT0, def.color);
    if (def.depth)
        target->depth = attach(target, gl, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    if (def.depth && def.samples <= 1) {
        gl->CreateFramebuffers(1, &target->color_only);
        gl->NamedFramebufferTexture(target->color_only, GL_COLOR_ATTACHMENT0, target->color, 0);
    }
    if (target->color && (target->depth || !def.depth) &&
        gl->CheckNamedFramebufferStatus(target->framebuffer, GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
        return SB_OK;
    render_target_free(target, gl);
    return error_set(error, SB_ERROR_MEMORY, "out of memory for a picture of %d x %d", def.width, def.height);
}

void render_target_free(render_target *target, const gpu *gl) {
    const GLuint names[] = {target->color, target->depth};
    gl->DeleteFramebuffers(1, &target->framebuffer);
    gl->DeleteFramebuffers(1, &target->color_only);
    (target->def.samples > 1 ? gl->DeleteRenderbuffers : gl->DeleteTextures)(2, names);
    *target = (struct render_target){0};
}
