// The projector: a sketch or photo that is shown on a wall, to paint by. It is no part of the world, so it blocks no
// paint and is in no photo or export.
#pragma once

#include "base/image.h"
#include "effects/effects.h"
#include "play/camera.h"

#define PROJECTOR_MIN_OPACITY 0.1f

typedef struct projector_place {
    bool pinned;
    sb_pose pose;
    float size; // metres along its longer side
    float opacity;
} projector_place;

// A zeroed one has no picture.
typedef struct projector {
    image_texture picture;
    projector_place place, before; // `before` is what cancelling goes back to
    bool hidden;
    bool adjusting;
    bool following; // while it is adjusted, it goes where the player looks
    bool on_surface;
    float turn; // degrees, while it follows
    surface_grid grid;
} projector;

// Takes a new picture and starts to place it. `scale` is the can's.
sb_result projector_take(projector *projector, const GladGLContext *gl, const char *file, float scale, sb_error *error);
void projector_clear(projector *projector, const GladGLContext *gl);

// A sketch that is pinned stays where it is until `following` is set, so that dimming it does not spoil its alignment.
void projector_start_adjusting(projector *projector);
void projector_adjust(projector *projector, const sb_world *world, float size_notches, float degrees,
                      float opacity_steps);
// Call it every frame.
void projector_aim(projector *projector, const sb_world *world, const sight *sight, float scale);
// Ends the adjusting. False if the sketch is on no surface.
bool projector_pin(projector *projector);
void projector_cancel(projector *projector, const sb_world *world);
// Brings the grid up to date after the place has been set from outside.
void projector_lay(projector *projector, const sb_world *world);

effects_sketch projector_sketch(const projector *projector);
