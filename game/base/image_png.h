// A picture as the bytes of a PNG that fits in a recording.
#pragma once

#include "base/image.h"

#define IMAGE_PNG_MAX_BYTES (SB_MAX_LINE_BYTES / 4 * 3 - 1024) // what fits on a recording's line, as base64

// A zeroed one holds no picture.
typedef struct image_png {
    uint8_t *bytes;
    size_t size;
} image_png;

// `loaded` is the file as a texture. A PNG that fits is taken with its colour profile, but stripped. A JPEG, or a PNG
// that is too large, is encoded anew from the largest of the texture's levels that fits.
sb_result image_png_read(image_png *png, const GladGLContext *gl, const char *file, const image_texture *loaded,
                         sb_error *error);
// Takes out of a PNG all that does not affect its pixels, since text and Exif can hold a user's name and folders. It
// returns the new size.
size_t image_png_strip(uint8_t *bytes, size_t size);
void image_png_free(image_png *png);
