#include "paint/stencil.h"

#include "base/error.h"
#include "base/hash.h"
#include "scene/image.h"

#include <stdlib.h>

sb_result stencil_read_picture(const uint8_t *png, size_t size, stencil_picture **made, sb_error *error) {
    int width, height;
    uint8_t *pixels;
    TRY(image_measure(png, size, SB_MAX_STENCIL_SIZE, &width, &height, error));
    TRY(image_decode(png, size, &pixels, &width, &height, error));
    free(pixels);
    *made = malloc(sizeof **made + size);
    if (!*made)
        return error_memory(error);
    **made = (stencil_picture){hash_bytes(0, png, size), width, height, size};
    memcpy((*made)->png, png, size);
    return SB_OK;
}

// Turns RGBA into one byte a pixel, in place.
static void find_openings(uint8_t *pixels, size_t count) {
    bool transparent = false;
    for (size_t i = 0; i < count && !transparent; i++)
        transparent = pixels[4 * i + 3] < 128;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *rgba = &pixels[4 * i];
        pixels[i] = transparent ? rgba[3] : (uint8_t)(255 - (54 * rgba[0] + 183 * rgba[1] + 19 * rgba[2]) / 256);
    }
}

GLuint stencil_upload_mask(const gpu *gl, const uint8_t *openings, int width, int height) {
    GLuint mask = gpu_texture(gl, GL_R8, width, height, 1 + ilogb(width > height ? width : height));
    if (!mask)
        return 0;
    gl->TextureSubImage2D(mask, 0, 0, 0, width, height, GL_RED, GL_UNSIGNED_BYTE, openings);
    gl->GenerateTextureMipmap(mask);
    return mask;
}

sb_result stencil_make_mask(const gpu *gl, const stencil_picture *picture, GLuint *mask, sb_error *error) {
    int width, height;
    uint8_t *pixels;
    TRY(image_decode(picture->png, picture->size, &pixels, &width, &height, error));
    find_openings(pixels, (size_t)width * (size_t)height);
    *mask = stencil_upload_mask(gl, pixels, width, height);
    free(pixels);
    return *mask ? SB_OK : error_set(error, SB_ERROR_MEMORY, "out of GPU memory for a stencil");
}
