// Spreading a picture's known pixels into the unknown ones around them, so that filtering never meets a stray value.
#pragma once

#include <stdint.h>

// In pixels across plus pixels down. A sample of a picture that was halved four times reaches no further.
enum { PAD_REACH = 48 };

typedef struct pad_picture {
    uint8_t *pixels;
    int width, height, channels;
} pad_picture;

// `distances` holds 0 for each known pixel and PAD_REACH for each unknown one, and is overwritten. An unknown pixel
// takes the first `copied` channels of the nearest known one; out of reach, it stays as it is and keeps PAD_REACH.
void pad_spread(pad_picture picture, int copied, uint8_t *distances);
