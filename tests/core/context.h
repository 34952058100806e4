// An OpenGL 4.5 context that shows nothing: context_egl.c, or context_windows.c.
#pragma once

#include <spraybake/world.h>

// Makes the context current, for the rest of the program. NULL if there is none.
sb_gl_loader context_open(void);
