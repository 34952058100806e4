// Decoding pictures.
#pragma once

#include <spraybake/base.h>

// Reads the header alone, and refuses a side above `limit`.
sb_result image_measure(const uint8_t *bytes, size_t size, int limit, int *width, int *height, sb_error *error);

// 8-bit RGBA, top row first. Free `pixels`.
sb_result image_decode(const uint8_t *bytes, size_t size, uint8_t **pixels, int *width, int *height, sb_error *error);
