// Getting shaders compiled before they are needed, so that the first ray, finish or live frame does not stall. Drivers
// finish compiling only when a shader is first drawn with, so each step draws a real but tiny picture.
#pragma once

#include "render/renderer.h"

// Call it before each frame that is shown. From the second frame on, each call warms up one kind of picture.
sb_result shader_warm_up_step(sb_renderer *renderer, const sb_view *view, sb_error *error);
