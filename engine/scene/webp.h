// Decoding WebP. The whole library does it in webp.c. The core has webp_refusal.c in its place, and so needs no
// libwebp.
#pragma once

#include <spraybake/base.h>

sb_result webp_measure(const uint8_t *bytes, size_t size, int *width, int *height, sb_error *error);
// 8-bit RGBA, top row first. Free `pixels`.
sb_result webp_decode(const uint8_t *bytes, size_t size, uint8_t **pixels, int width, int height, sb_error *error);
