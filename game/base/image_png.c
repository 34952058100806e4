#include "base/image_png.h"

#include "base/basics.h"

#include <stb_image.h>
#include <stb_image_write.h>

static bool fits(const image_png *png) {
    int width = 0, height = 0;
    return png->size >= 4 && png->size <= IMAGE_PNG_MAX_BYTES && !memcmp(png->bytes, "\x89PNG", 4) &&
           stbi_info_from_memory(png->bytes, (int)png->size, &width, &height, NULL) &&
           SDL_max(width, height) <= SB_MAX_STENCIL_SIZE;
}

// stb gives the whole file in one call.
static void keep_bytes(void *user, void *bytes, int size) {
    image_png *png = user;
    png->bytes = SDL_malloc((size_t)size);
    png->size = png->bytes ? (size_t)size : 0;
    if (png->bytes)
        memcpy(png->bytes, bytes, png->size);
}

static void encode_level(image_png *png, const GladGLContext *gl, const image_texture *texture, int level) {
    int width = SDL_max(1, texture->width >> level), height = SDL_max(1, texture->height >> level);
    uint8_t *pixels = malloc(4 * (size_t)width * (size_t)height);
    if (!pixels)
        return;
    gl->GetTextureImage(texture->name, level, GL_RGBA, GL_UNSIGNED_BYTE, 4 * width * height, pixels);
    stbi_write_png_to_func(keep_bytes, png, width, height, 4, pixels, 0);
    free(pixels);
}

sb_result image_png_read(image_png *png, const GladGLContext *gl, const char *file, const image_texture *loaded,
                         sb_error *error) {
    *png = (image_png){0};
    if (folders_file_size(file) <= IMAGE_PNG_MAX_BYTES)
        RETURN_IF_FAILED(folders_read(file, IMAGE_PNG_MAX_BYTES, &png->bytes, &png->size, error));
    for (int level = 0; !fits(png); level++) {
        image_png_free(png);
        encode_level(png, gl, loaded, level);
        if (!png->bytes)
            return FAIL(error, SB_ERROR_MEMORY, "%s: out of memory", file);
    }
    png->size = image_png_strip(png->bytes, png->size);
    return SB_OK;
}

// A capital letter starts the name of a chunk that no reader may pass over.
static bool affects_pixels(const uint8_t *name) {
    static const char optional[][5] = {"tRNS", "gAMA", "cHRM", "sRGB", "iCCP", "cICP"};
    bool affects = !(name[0] & 0x20);
    for (int i = 0; i < LENGTH(optional); i++)
        affects |= !memcmp(name, optional[i], 4);
    return affects;
}

size_t image_png_strip(uint8_t *bytes, size_t size) {
    enum { SIGNATURE = 8, FRAME = 12 }; // a chunk's length, name and checksum
    size_t kept = SDL_min(SIGNATURE, size);
    for (size_t at = kept, length; at + FRAME <= size; at += length) {
        const uint8_t *chunk = bytes + at;
        length = (size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
        length = SDL_min(length + FRAME, size - at);
        bool last = !memcmp(chunk + 4, "IEND", 4);
        if (affects_pixels(chunk + 4)) {
            memmove(bytes + kept, chunk, length);
            kept += length;
        }
        if (last)
            break;
    }
    return kept;
}

void image_png_free(image_png *png) {
    SDL_free(png->bytes);
    *png = (image_png){0};
}
