// Decoding pictures: WebP through libwebp, and the other kinds through stb_image.
#pragma once

#include <spraybake/base.h>

// Such as "image/png", told from the first bytes. It is "" for a kind that glTF and its extensions do not have.
const char *image_mime_type(const uint8_t *bytes, size_t size);

// Reads the header alone, and refuses a side above `limit`.
sb_result image_measure(const uint8_t *bytes, size_t size, int limit, int *width, int *height, sb_error *error);

// 8-bit RGBA, top row first. Free `pixels`.
sb_result image_decode(const uint8_t *bytes, size_t size, uint8_t **pixels, int *width, int *height, sb_error *error);
