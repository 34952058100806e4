// The ring round where paint will land: a light line between two dark ones, so that it shows on any colour.
#pragma once

#include "effects/space.h"

#include <glad/gl.h>

typedef struct ring {
    GLuint program, vertices;
} ring;

sb_result ring_create(ring *ring, const GladGLContext *gl, sb_error *error);
void ring_destroy(ring *ring, const GladGLContext *gl);

// The ring's longest radius on the screen, in pixels.
float ring_radius(const space_camera *camera, const space_cone *cone);
void ring_draw(const ring *ring, const GladGLContext *gl, const space_camera *camera, const space_cone *cone,
               float opacity);
