// Choosing a stencil, and placing it against a surface.
#pragma once

#include "effects/effects.h"
#include "play/camera.h"
#include "session/painting.h"

#define STENCIL_MAX_FILES 64

typedef struct stencil {
    char *files[STENCIL_MAX_FILES]; // the built-in ones, then those that the player brought
    int count, chosen;
    uint8_t *png; // the chosen file's bytes, while it is being placed
    size_t png_size;
    float aspect;     // width over height
    float size;       // metres along its longer side, at life size
    float turn, lift; // degrees; metres off the surface, at life size
    bool placing;
    bool on_surface; // the three below are where it would go now
    sb_pose pose;
    float width, height;
    uint32_t shown; // the painting's picture that the effects hold, or 0
} stencil;

// Lists the built-in stencils.
void stencil_init(stencil *stencil);
void stencil_free(stencil *stencil);

// Starts placing the chosen stencil, or the next one if it is being placed already.
sb_result stencil_take_next(stencil *stencil, effects *effects, sb_error *error);
// Starts placing a PNG, and adds it to the list.
sb_result stencil_take_file(stencil *stencil, const char *file, effects *effects, sb_error *error);
void stencil_adjust(stencil *stencil, float size_notches, float degrees, float lift_steps);
// Lays it on the surface in sight.
void stencil_aim(stencil *stencil, const sight *sight, float scale);
// Fixes it there, which ends the placing.
void stencil_put_up(stencil *stencil, painting *painting);
// Gives the effects the picture of the stencil that is up, unless one is being placed.
void stencil_show(stencil *stencil, const painting *painting, effects *effects);
