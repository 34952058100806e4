// The shade that baked light misses: in creases, and around props. Both work from a picture's depth.
#pragma once

#include "render/render_context.h"
#include "render/render_target.h"

typedef struct occlusion {
    render_target noisy, blurred;
} occlusion;

// Works out how open each pixel is, and binds that for VARIANT_SSAO. `radius` is in metres.
sb_result occlusion_compute(occlusion *occlusion, render_context *context, const camera *camera, GLuint depth,
                            float radius, sb_error *error);
// Darkens the bound framebuffer around the listed props. It may hold `depth`, which is not written.
void occlusion_draw_contact_shadows(render_context *context, const camera *camera, GLuint depth, float strength);
void occlusion_free(occlusion *occlusion, const gpu *gl);
