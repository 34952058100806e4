// Something to draw into: a framebuffer and its attachments.
#pragma once

#include "gpu/gpu.h"

typedef struct render_target_def {
    int width, height;
    int samples;  // above 1, the attachments are renderbuffers and not textures
    GLenum color; // a format
    bool depth;
} render_target_def;

typedef struct render_target {
    render_target_def def;
    GLuint framebuffer, color, depth;
    GLuint color_only; // a framebuffer without the depth, for passes that sample it; 0 unless the depth is a texture
} render_target;

// Creates the target again, unless it already has that size. A zeroed target is valid.
sb_result render_target_resize(render_target *target, const gpu *gl, render_target_def def, sb_error *error);
void render_target_free(render_target *target, const gpu *gl);
