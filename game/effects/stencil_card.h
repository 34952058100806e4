// The stencil as the player sees it: a sheet of cardboard with its picture cut out, which the spray stains.
#pragma once

#include "effects/surface_grid.h"

#include <glad/gl.h>

enum { STENCIL_CARD_STAIN_SIZE = 128 };

typedef struct stencil_card {
    GLuint program, holes, face;
    vec3s stains[STENCIL_CARD_STAIN_SIZE * STENCIL_CARD_STAIN_SIZE]; // the face's colours, in sRGB
} stencil_card;

sb_result stencil_card_create(stencil_card *card, const GladGLContext *gl, sb_error *error);
void stencil_card_destroy(stencil_card *card, const GladGLContext *gl);

// Cuts a clean sheet. After a failure the earlier one stays.
sb_result stencil_card_cut(stencil_card *card, const GladGLContext *gl, const uint8_t *png, size_t png_size,
                           sb_error *error);
// Lays `amount` square metres of film where the cone meets the world's stencil, if it does before it lands.
void stencil_card_stain(stencil_card *card, const GladGLContext *gl, const sb_world_info *world,
                        const projection_cone *cone, vec3s color, float amount);
void stencil_card_draw(const stencil_card *card, const GladGLContext *gl, const projection_camera *camera,
                       const surface_grid_mesh *mesh, const surface_grid *grid, float light, float opacity);
