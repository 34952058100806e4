// Getting shaders compiled before they are needed, so that the first ray, finish or live frame does not stall. Drivers
// finish a shader only at a draw with the same kinds of texture, so a rehearsal is a real, tiny picture.
#pragma once

#include "render/renderer.h"

// Call it before each frame that is shown. From the second on it rehearses one kind of picture, while any is left.
sb_result shader_warm_up_step(sb_renderer *renderer, const sb_view *view, sb_error *error);
