// A GL loader that stands for the weakest driver that OpenGL 4.5 allows. It reports the guaranteed minimum of each
// limit, passes calls on to the real driver, and notes each one that goes past a limit or samples the framebuffer it
// draws to.
#pragma once

#include "support/testing.h"

// An sb_gl_loader.
sb_gl_function minimal_gl_loader(const char *name);

// Returns the faults since the last call, one a line, or "". The text lasts until the next call.
const char *minimal_gl_take_faults(void);
// How many draws and dispatches have been checked.
int minimal_gl_checked(void);
