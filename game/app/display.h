// Draws a frame: the scene with its effects, then the interface.
#pragma once

#include "app/state.h"

extern const binding display_bindings[];

// The open panel takes `navigation` as it is drawn. Returns what was chosen there.
command display_frame(game *game, command navigation, float seconds);
