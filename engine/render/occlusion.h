// The occlusion that baked light misses: screen-space ambient occlusion (SSAO), and contact shadows around props. Both
// are computed from the picture's depth.
#pragma once

#include "render/render_context.h"
#include "render/render_target.h"

typedef struct occlusion {
    render_target noisy, blurred;
} occlusion;

// Computes the ambient visibility of each pixel, and binds it for VARIANT_SSAO. `radius` is in metres.
sb_result occlusion_compute(occlusion *occlusion, render_context *context, const camera *camera, GLuint depth,
                            float radius, sb_error *error);
// Darkens the bound framebuffer around the listed props. `depth` must not be attached to it.
void occlusion_draw_contact_shadows(render_context *context, const camera *camera, GLuint depth, float strength);
void occlusion_free(occlusion *occlusion, const gpu *gl);
