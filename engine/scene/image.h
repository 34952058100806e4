// Decoding pictures: WebP and AVIF through codecs.h, and the other kinds through stb_image.
#pragma once

#include <spraybake/base.h>

// Such as "image/png", told from the first bytes. It is "" for a kind that glTF and its extensions do not have.
const char *image_mime_type(const uint8_t *bytes, size_t size);

// Reads the header alone, and refuses a side above `limit`.
sb_result image_measure(const uint8_t *bytes, size_t size, int limit, int *width, int *height, sb_error *error);

// 8-bit RGBA, top row first, as the file stores it. Free `pixels`.
sb_result image_decode(const uint8_t *bytes, size_t size, uint8_t **pixels, int *width, int *height, sb_error *error);

// Converts a file's decoded pixels from its colour profile to sRGB. `changed` may be NULL.
sb_result image_to_srgb(const uint8_t *bytes, size_t size, uint8_t *pixels, size_t count, bool *changed,
                        sb_error *error);
