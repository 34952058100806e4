// What the game does with a scene's train: its lever and doors, its sound, and spraying it while it moves.
#pragma once

#include "app/game.h"

// What the key that picks things up would do to the train now, for the hint at the crosshair; or NULL.
const char *train_controls_hint(const game *game);
// Works the lever or the doors in sight. False if there are none.
bool train_controls_use(game *game);
// Call it once a frame, after the physics.
void train_controls_sound(game *game);
// The train jumps once a frame, which would leave a row of dots. So the nozzle jumps with the car in sight, and the
// frame's line is drawn back from there. Returns that jump, to be added to where the frame's way starts.
vec3s train_controls_lead_nozzle(game *game);
