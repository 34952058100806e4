// The stencil as the player sees it: a sheet of cardboard with its picture cut out, which the spray stains.
#pragma once

#include "effects/space.h"

#include <glad/gl.h>

enum { CARDBOARD_STAIN_SIZE = 128 };

// It lies in its own XY plane, centred.
typedef struct cardboard_place {
    sb_pose pose;
    float width, height;
} cardboard_place;

typedef struct cardboard {
    GLuint program, vertices, holes, face;
    vec3s stains[CARDBOARD_STAIN_SIZE * CARDBOARD_STAIN_SIZE]; // the face's colours, in sRGB
} cardboard;

sb_result cardboard_create(cardboard *sheet, const GladGLContext *gl, sb_error *error);
void cardboard_destroy(cardboard *sheet, const GladGLContext *gl);

// Cuts a clean sheet. After a failure the earlier one stays.
sb_result cardboard_cut(cardboard *sheet, const GladGLContext *gl, const uint8_t *png, size_t png_size,
                        sb_error *error);
// Lays `amount` square metres of film where the cone meets the sheet, if it does before it lands.
void cardboard_stain(cardboard *sheet, const GladGLContext *gl, const cardboard_place *place, const space_cone *cone,
                     vec3s color, float amount);
void cardboard_draw(const cardboard *sheet, const GladGLContext *gl, const space_camera *camera,
                    const cardboard_place *place, float light, float opacity);
