// The gamepad's share of the input. The pad that was plugged in last is the one that counts.
#pragma once

#include "input/input.h"

// Takes button presses and plugging. Other events are ignored.
void gamepad_take_event(input *input, const SDL_Event *event);
// Adds the sticks, the triggers and held buttons to the frame.
void gamepad_read(input *input, float seconds);
