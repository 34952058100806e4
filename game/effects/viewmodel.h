// The player's gloved hand, and the can, the pen or the roller in it. It has a projection and a slice of the depth
// range to itself, so that it looks the same at any field of view or scale, and no wall cuts into it.
#pragma once

#include "effects/can_model.h"
#include "effects/effects.h"
#include "effects/projection.h"

enum { VIEWMODEL_LINE_POINTS = 256 };

typedef struct viewmodel {
    GLuint program;
    can_model model;
    // Each eases towards the player's input.
    float reach;    // 0 drawn back, 1 stretched towards the surface
    float press;    // 0 to 1
    float touch;    // 0 at rest, 1 reaching out to paint
    float shake;    // 0 to 1
    float stride;   // 0 standing, 1 walking
    vec3s lagging;  // the aim of a moment ago
    double seconds; // drives the sway
    projection_cone cone;
    // The can turns see-through while the line that is being drawn passes behind it.
    vec3s line[VIEWMODEL_LINE_POINTS]; // a ring of the latest points
    int line_count;
    float line_age; // seconds since the cap was let go
    bool in_the_way;
    float fade; // 0 solid, 1 see-through
} viewmodel;

sb_result viewmodel_create(viewmodel *can, const GladGLContext *gl, sb_error *error);
void viewmodel_destroy(viewmodel *can, const GladGLContext *gl);

// `cone` is the grip's.
void viewmodel_move(viewmodel *can, const effects_state *state, const projection_cone *cone);
// From the eye to where the nozzle is seen: the point at a depth of 1. `depth` gets the can's own, at life size.
vec3s viewmodel_nozzle_line(const viewmodel *can, const projection_camera *camera, float *depth);
// `color` is the paint's, in sRGB.
void viewmodel_draw(viewmodel *can, const GladGLContext *gl, const projection_camera *camera, const sb_grip *grip,
                    vec3s color);

// For drawing other things from the can's shapes. `place` is in the view's space.
void viewmodel_use(const viewmodel *can, const GladGLContext *gl, const projection_camera *camera, mat4s projection,
                   sb_finish finish);
void viewmodel_draw_part(const GladGLContext *gl, can_model_part part, mat4s place, vec3s size, vec3s color);
