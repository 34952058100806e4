// Choosing a stencil, and placing it against a surface.
#pragma once

#include "effects/effects.h"
#include "play/camera.h"
#include "session/painting.h"

#define STENCIL_MAX_FILES 256

typedef struct stencil {
    char *files[STENCIL_MAX_FILES]; // the built-in ones, then those that the player brought
    int count, chosen;
    uint8_t *png; // the chosen file's bytes, while it is being placed
    size_t png_size;
    float aspect;     // width over height
    float size;       // metres along its longer side, at life size
    float turn, lift; // degrees; metres off the surface, at life size
    bool placing;
    bool on_surface;
    surface_grid grid;    // where it would go now
    surface_grid up_grid; // where the one that is up was put
    uint32_t shown;       // the painting's picture that the effects hold, or 0
} stencil;

// Lists the built-in stencils, and those in the player's data folder.
void stencil_init(stencil *stencil);
void stencil_free(stencil *stencil);

// Starts placing the chosen stencil, or the next one if it is being placed already.
sb_result stencil_take_next(stencil *stencil, effects *effects, sb_error *error);
// Starts placing a PNG, and adds it to the list. A copy goes into the player's data folder, for later games.
sb_result stencil_take_file(stencil *stencil, const char *file, effects *effects, sb_error *error);
// What the player calls one of the files.
path stencil_name(const char *file);
void stencil_adjust(stencil *stencil, float size_notches, float degrees, float lift_steps);
// Lays it on the surface in sight.
void stencil_aim(stencil *stencil, const sb_world *world, const sight *sight, float scale);
// Fixes it there, which ends the placing.
void stencil_put_up(stencil *stencil, painting *painting);
// The engine's stencil is a flat card. One that is wrapped round a curved surface is rolled along it, so that it lies
// flush wherever the can is aimed. Call this before spraying at `point` with a cone of radius `reach`.
void stencil_roll_to(const stencil *stencil, painting *painting, vec3s point, float reach);
// The wrapped stencil that is up, or NULL if there is none.
const surface_grid *stencil_wrapped(const stencil *stencil, const sb_world *world);
// Gives the effects the picture of the stencil that is up, unless one is being placed.
void stencil_show(stencil *stencil, const painting *painting, effects *effects);
