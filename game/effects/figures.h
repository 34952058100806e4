// The other painters: a simple figure for each, with a can and its mist.
#pragma once

#include "effects/mist.h"
#include "effects/viewmodel.h"

// A zeroed one is ready.
typedef struct figures {
    mist clouds[EFFECTS_MAX_FIGURES]; // each is made when its figure first sprays
    mist_emitter emitters[EFFECTS_MAX_FIGURES];
    float pending[EFFECTS_MAX_FIGURES]; // the fraction of a particle that the last frame left over
    unsigned random;
} figures;

void figures_destroy(figures *figures, const GladGLContext *gl);

// They are drawn with the shapes and the program of the player's own can.
void figures_draw(const effects_figure *list, const viewmodel *can, const GladGLContext *gl, const sb_world *world,
                  const projection_camera *camera);
// Moves their mist on by `seconds`, and draws it with the programs of `model`. `colliders` is room to work in.
void figures_draw_mist(figures *figures, const effects_figure *list, const mist *model, mist_colliders *colliders,
                       const GladGLContext *gl, const sb_world *world, const projection_camera *camera, float seconds);
