// Looking, walking and changing the view: what is held or moved rather than pressed.
#pragma once

#include "app/state.h"

extern const binding controls_bindings[];

// Plays one frame. Behind a panel the world runs on, with nothing pressed.
void controls_update(game *game, float seconds);
// Changes between walking and orbiting.
void controls_set_view(game *game, bool orbit);
// Puts the player where this camera is. It must not be a steady one.
void controls_place_player(game *game, const camera *camera);
