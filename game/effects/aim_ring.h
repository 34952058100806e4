// The ring round where paint will land: a light line between two dark ones, so that it shows on any colour.
#pragma once

#include "effects/projection.h"

#include <glad/gl.h>

typedef struct aim_ring {
    GLuint program, vertices;
} aim_ring;

sb_result aim_ring_create(aim_ring *ring, const GladGLContext *gl, sb_error *error);
void aim_ring_destroy(aim_ring *ring, const GladGLContext *gl);

// The ring's longest radius on the screen, in pixels.
float aim_ring_radius(const projection_camera *camera, const projection_cone *cone);
void aim_ring_draw(const aim_ring *ring, const GladGLContext *gl, const projection_camera *camera,
                   const projection_cone *cone, float opacity);
