// NVIDIA's driver drops video memory during a suspend, and reports that as a reset only to a context that was created
// with the attribute of NV_robustness_video_memory_purge. SDL 2 cannot pass that attribute, so this asks GLX or EGL.
#pragma once

#include <SDL_video.h>
#include <stdbool.h>

// Creates an OpenGL 4.5 context with reset notification and the current context's configuration. With `purge` it has
// the attribute too. SDL can make it current and delete it. Returns NULL if the driver cannot make such a context.
SDL_GLContext purge_context_create(bool purge, bool debug);
