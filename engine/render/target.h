// Something to draw into: a framebuffer and its attachments.
#pragma once

#include "gpu/gpu.h"

typedef struct target_def {
    int width, height;
    int samples;  // above 1, the attachments are renderbuffers and not textures
    GLenum color; // a format
    bool depth;
} target_def;

typedef struct target {
    target_def def;
    GLuint framebuffer, color, depth;
} target;

// Makes the target anew, unless it is as asked for already. It may start zeroed.
sb_result target_fit(target *target, const gpu *gl, target_def def, sb_error *error);
void target_free(target *target, const gpu *gl);
