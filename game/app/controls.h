// What is held or moved rather than pressed: looking, walking, the wheel and spraying.
#pragma once

#include "app/game.h"

// Plays one frame. Behind a panel the world runs on, with nothing pressed.
void controls_update(game *game, float seconds);
bool controls_is_carrying(const game *game);
