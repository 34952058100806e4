// What pictures need libwebp, libavif and Little CMS for. The whole library does it in codecs.c. The core has
// codecs_core.c in its place, which refuses WebP and AVIF, and ignores colour profiles.
#pragma once

#include <spraybake/base.h>

typedef enum codec { CODEC_NONE, CODEC_WEBP, CODEC_AVIF } codec;

sb_result codecs_measure(codec codec, const uint8_t *bytes, size_t size, int *width, int *height, sb_error *error);
// Writes 8-bit RGBA, top row first.
sb_result codecs_decode(codec codec, const uint8_t *bytes, size_t size, uint8_t *pixels, int width, int height,
                        sb_error *error);

// Copies an AVIF file's ICC profile, or one for the primaries that it names, and returns its size. 0 if it has none
// that fits.
size_t codecs_avif_profile(const uint8_t *bytes, size_t size, uint8_t *profile, size_t room);

// Converts `count` RGBA pixels from an ICC profile to sRGB. False if they are that already, or the profile is not an
// RGB one that can be read.
bool codecs_to_srgb(const uint8_t *profile, size_t size, uint8_t *pixels, size_t count);
