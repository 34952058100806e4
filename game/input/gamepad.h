// The gamepad's share of the input. Of several pads, the one that was last used counts.
#pragma once

#include "input/input.h"

// Takes button presses and plugging. Other events are ignored.
void gamepad_take_event(input *input, const SDL_Event *event);
void gamepad_close_all(input *input);
// Adds the sticks, the triggers and held buttons to the frame.
void gamepad_read(input *input, float seconds);
