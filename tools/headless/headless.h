// An OpenGL 4.5 context with no display, through EGL.
#pragma once

#include <glad/gl.h>
#include <spraybake/world.h>

typedef struct headless {
    void *display, *context;
    GladGLContext gl;
} headless;

// Makes the context current. It uses a software renderer if no GPU has OpenGL 4.5, or if LIBGL_ALWAYS_SOFTWARE
// asks for one.
sb_result headless_open(headless *context, bool debug, sb_error *error);
void headless_close(headless *context);

// An sb_gl_loader.
sb_gl_function headless_loader(const char *name);
