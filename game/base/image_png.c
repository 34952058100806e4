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
    return SB_OK;
}

void image_png_free(image_png *png) {
    SDL_free(png->bytes);
    *png = (image_png){0};
}
