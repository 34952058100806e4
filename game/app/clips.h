// What the game does with a scene's animation clips: playing them, and the bar, keys and buttons that steer them.
#pragma once

#include "app/game.h"

// Whether the player can steer the clips now: the scene has some, and is being painted in the orbit view.
bool clips_offered(const game *game);
// Call it once a frame, before the can moves. It takes what is meant for the clips out of the frame's input.
void clips_update(game *game, float seconds);
// Draws the bar, if it is offered.
void clips_show(const game *game);
