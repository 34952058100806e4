// The keys, buttons and bar that control a scene's animation clips.
#pragma once

#include "app/state.h"

// They apply only while the clips are offered.
extern const binding clips_bindings[];

// Whether the player can control the clips now: the scene has some, and the can is in hand in the orbit view.
bool clips_offered(const game *game);
// Call it once a frame, before the can moves. It takes the pointer's use of the bar out of the frame's input.
void clips_update(game *game, float seconds);
