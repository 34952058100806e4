// Drawing one picture, pass by pass. The caller checks the view and borrows the host's GL state.
#pragma once

#include "render/defocus.h"
#include "render/lighting.h"
#include "render/occlusion.h"

struct sb_renderer {
    render_context context;
    lighting lighting;
    occlusion occlusion;
    defocus defocus;
    render_target picture;      // at the render scale
    render_target multisampled; // likewise; it is resolved into `picture`
    render_target antialiased;  // likewise; it is enlarged from here
    render_target copy;         // at full size, for renderer_read
    GLuint bins;
    size_t warm_up_steps; // how many have been taken
    gpu_class driver;
};

// Call renderer_free afterwards, even if this fails.
sb_result renderer_start(sb_renderer *renderer, const render_source *source, sb_error *error);
void renderer_free(sb_renderer *renderer);

sb_result renderer_draw(sb_renderer *renderer, const sb_view *view, sb_error *error);
// Draws off screen, and copies RGB pixels, or RGBA with `paint_only`, top row first.
sb_result renderer_read(sb_renderer *renderer, const sb_view *view, uint8_t *rgb, sb_error *error);

// Getting shaders compiled before they are needed, so that the first ray, finish or live frame does not stall. Drivers
// finish compiling only when a shader is first drawn with, so each step draws a real but tiny picture.
// Call it before each frame that is shown. From the second frame on, each call warms up one kind of picture.
sb_result shader_warm_up_step(sb_renderer *renderer, const sb_view *view, sb_error *error);
