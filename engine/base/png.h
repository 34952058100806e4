// Encoding PNG files, with the compressor and the checksum of deflate.h.
#pragma once

#include <spraybake/base.h>
#include <stdio.h>

// Takes 8-bit pixels of 1 to 4 channels, top row first. NULL when out of memory; otherwise free it.
uint8_t *png_encode(const uint8_t *pixels, int width, int height, int channels, size_t *size);

// Encodes to a stream that writes `path`.
sb_result png_write(FILE *stream, const char *path, const uint8_t *pixels, int width, int height, int channels,
                    sb_error *error);
