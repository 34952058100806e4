// Opens the painting again on its model, when the modelling program has exported that anew.
#pragma once

#include "app/state.h"

// Call it every frame. It waits while the player is spraying, replaying, exporting or on a panel.
void reloading_update(game *game, float seconds);
