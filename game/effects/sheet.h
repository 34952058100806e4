// The stencil as the player sees it: a sheet of cardboard with its picture cut out, which the spray stains.
#pragma once

#include "effects/space.h"

#include <glad/gl.h>

enum { SHEET_STAIN_SIZE = 128 };

// It lies in its own XY plane, centred.
typedef struct sheet_place {
    sb_pose pose;
    float width, height;
} sheet_place;

typedef struct sheet {
    GLuint program, vertices, holes, face;
    vec3s stains[SHEET_STAIN_SIZE * SHEET_STAIN_SIZE]; // the face's colours, in sRGB
} sheet;

sb_result sheet_create(sheet *sheet, const GladGLContext *gl, sb_error *error);
void sheet_destroy(sheet *sheet, const GladGLContext *gl);

// Cuts a clean sheet. After a failure the earlier one stays.
sb_result sheet_cut(sheet *sheet, const GladGLContext *gl, const uint8_t *png, size_t png_size, sb_error *error);
// Lays `amount` square metres of film where the cone meets the sheet, if it does before it lands.
void sheet_stain(sheet *sheet, const GladGLContext *gl, const sheet_place *place, const space_cone *cone, vec3s color,
                 float amount);
void sheet_draw(const sheet *sheet, const GladGLContext *gl, const space_camera *camera, const sheet_place *place,
                float opacity);
