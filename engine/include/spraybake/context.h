// A hidden OpenGL context, for a program that has none: a tool, a server, or a host that draws with Vulkan or Direct3D.
#ifndef SPRAYBAKE_CONTEXT_H
#define SPRAYBAKE_CONTEXT_H

#include <spraybake/world.h>

typedef struct sb_context sb_context;

// Makes an OpenGL 4.5 context that shows nothing, and makes it current on this thread. It reports GPU resets where the
// driver can. `debug` asks for a debug context. SB_ERROR_GL, with what to do, if no driver offers one.
//
// On Linux it comes from EGL and needs no display. A software renderer is used if no GPU has OpenGL 4.5, or if
// LIBGL_ALWAYS_SOFTWARE asks for one. On Windows it belongs to a window that is never shown.
SB_API sb_result sb_context_create(bool debug, sb_context **context, sb_error *error);
// Call it on the thread that made the context, after destroying its worlds. NULL is allowed.
SB_API void sb_context_destroy(sb_context *context);
// The sb_gl_loader for such a context: sb_make_world_def(sb_context_loader).
SB_API sb_gl_function sb_context_loader(const char *name);

#endif
