// Spreading an image's known pixels into the unknown ones around them, so that filtering never meets a stray value.
#pragma once

#include <stdint.h>

// In pixels across plus pixels down. A sample of an image that was halved four times reaches no further.
enum { DILATE_REACH = 48 };

typedef struct dilate_image {
    uint8_t *pixels;
    int width, height, channels;
} dilate_image;

// `distances` holds 0 for each known pixel and DILATE_REACH for each unknown one, and is overwritten. An unknown pixel
// takes the first `copied` channels of the nearest known one; out of reach, it stays as it is and keeps DILATE_REACH.
void dilate(dilate_image image, int copied, uint8_t *distances);
