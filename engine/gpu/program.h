// Building shader programs. The build embeds shaders/a/b.frag, with its includes, as `shader_a_b_frag` in
// "shaders/a/b.frag.h". The game compiles this file too, so it uses nothing of the engine's but its public types.
#pragma once

#include <glad/gl.h>
#include <spraybake/base.h>

// Stages that are not used are NULL.
typedef struct program_def {
    const char *name;
    const char *vertex, *geometry, *fragment, *compute;
    const char *defines; // lines to put after each stage's #version; may be NULL
} program_def;

sb_result program_build(const GladGLContext *gl, const program_def *def, GLuint *program, sb_error *error);
