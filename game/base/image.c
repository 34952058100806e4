#include "base/image.h"

#include "base/basics.h"

#include <stb_image.h>
#include <string.h>

#define MAX_FILE_BYTES 100000000
#define MAX_PIXELS 64000000
#define LONGEST_SIDE 4096 // a larger picture is reduced to this or less
#define LONGEST_CACHED_SIDE 1024
#define EXIF_ORIENTATION 0x112

static uint32_t read_integer(const uint8_t *bytes, int count, bool big_endian) {
    uint32_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | bytes[big_endian ? i : count - 1 - i];
    return value;
}

// Exif's code from 1 to 8, of which 1 is upright. It is an entry in the first directory of a TIFF block.
static uint32_t find_orientation(const uint8_t *file, size_t size) {
    const uint8_t *tiff = NULL;
    for (size_t at = 0; !tiff && at + 6 <= SDL_min(size, 65536) && file[0] == 0xff; at++)
        tiff = memcmp(file + at, "Exif\0\0", 6) == 0 ? file + at : NULL;
    if (!tiff || file + size - tiff < 14)
        return 1;
    tiff += 6;
    size -= (size_t)(tiff - file);
    bool big = tiff[0] == 'M';
    size_t at = read_integer(tiff + 4, 4, big);
    uint32_t entries = at + 2 <= size ? read_integer(tiff + at, 2, big) : 0;
    for (at += 2; entries > 0 && at + 12 <= size; entries--, at += 12)
        if (read_integer(tiff + at, 2, big) == EXIF_ORIENTATION)
            return SDL_clamp(read_integer(tiff + at + 8, 2, big), 1, 8);
    return 1;
}

// Averages squares of `step` pixels, and turns the result upright. Returns NULL when out of memory.
static uint8_t *resample(const uint8_t *pixels, int width, int height, int step, uint32_t orientation,
                         image_texture *made) {
    bool transposed = orientation >= 5;
    bool flip_x = orientation == 2 || orientation == 3 || orientation >= 7;
    bool flip_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    int across = (width + step - 1) / step, down = (height + step - 1) / step;
    *made = (image_texture){0, transposed ? down : across, transposed ? across : down, false};
    uint8_t *result = malloc((size_t)across * (size_t)down * 4);
    for (int pixel = 0; result && pixel < across * down; pixel++) {
        div_t at = div(pixel, across);
        int x = flip_x ? across - 1 - at.rem : at.rem, y = flip_y ? down - 1 - at.quot : at.quot;
        for (int channel = 0; channel < 4; channel++) {
            int sum = 0;
            for (int i = 0; i < step * step; i++)
                sum += pixels[4 * (SDL_min(at.quot * step + i / step, height - 1) * width +
                                   SDL_min(at.rem * step + i % step, width - 1)) +
                              channel];
            result[4 * (transposed ? x * down + y : y * across + x) + channel] = (uint8_t)(sum / (step * step));
        }
    }
    return result;
}

GLuint image_make_texture(const GladGLContext *gl, GLenum format, int width, int height, GLint filter) {
    bool mipmapped = filter != GL_NEAREST && filter != GL_LINEAR;
    GLuint texture = 0;
    gl->CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl->TextureStorage2D(texture, mipmapped ? 1 + ilogb(SDL_max(width, height)) : 1, format, width, height);
    gl->TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, filter);
    gl->TextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
    gl->TextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static sb_result decode(image_texture *texture, const GladGLContext *gl, const char *file, const uint8_t *bytes,
                        size_t size, int longest, sb_error *error) {
    int width = 0, height = 0;
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, NULL))
        return FAIL(error, SB_ERROR_FORMAT, "%s is not a PNG or JPEG picture", file);
    if (SDL_max(width, height) > SB_MAX_IMAGE_SIZE || width * height > MAX_PIXELS)
        return FAIL(error, SB_ERROR_LIMIT, "%s is over the limit of %d megapixels, or %d pixels a side", file,
                    MAX_PIXELS / 1000000, SB_MAX_IMAGE_SIZE);
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, NULL, 4);
    if (!pixels)
        return FAIL(error, SB_ERROR_FORMAT, "%s is damaged", file);
    image_texture made;
    int step = (SDL_max(width, height) + longest - 1) / longest;
    uint8_t *upright = resample(pixels, width, height, step, find_orientation(bytes, size), &made);
    stbi_image_free(pixels);
    if (!upright)
        return FAIL(error, SB_ERROR_MEMORY, "%s: out of memory", file);
    made.name = image_make_texture(gl, GL_RGBA8, made.width, made.height, GL_LINEAR_MIPMAP_LINEAR);
    gl->TextureSubImage2D(made.name, 0, 0, 0, made.width, made.height, GL_RGBA, GL_UNSIGNED_BYTE, upright);
    gl->GenerateTextureMipmap(made.name);
    free(upright);
    image_texture_free(texture, gl);
    *texture = made;
    return SB_OK;
}

static sb_result load(image_texture *texture, const GladGLContext *gl, const char *file, int longest, sb_error *error) {
    uint8_t *bytes = NULL;
    size_t size = 0;
    RETURN_IF_FAILED(folders_read(file, MAX_FILE_BYTES, &bytes, &size, error));
    sb_result result = decode(texture, gl, file, bytes, size, longest, error);
    SDL_free(bytes);
    return result;
}

sb_result image_texture_load(image_texture *texture, const GladGLContext *gl, const char *file, sb_error *error) {
    return load(texture, gl, file, LONGEST_SIDE, error);
}

void image_texture_free(image_texture *texture, const GladGLContext *gl) {
    if (texture->name)
        gl->DeleteTextures(1, &texture->name);
    *texture = (image_texture){0};
}

bool image_cache_has(const image_cache *cache, const char *file) {
    for (const image_cache_entry *entry = cache->entries; entry < cache->entries + IMAGE_CACHE_SIZE; entry++)
        if (!strcmp(entry->file.text, file))
            return true;
    return false;
}

const image_texture *image_cache_get(image_cache *cache, const char *file) {
    image_cache_entry *found = NULL, *oldest = cache->entries;
    for (image_cache_entry *entry = cache->entries; entry < cache->entries + IMAGE_CACHE_SIZE; entry++) {
        found = strcmp(entry->file.text, file) ? found : entry;
        oldest = entry->last_use < oldest->last_use ? entry : oldest;
    }
    double modified = folders_modified(file);
    if (!found || found->modified != modified) {
        sb_error error;
        found = found ? found : oldest;
        image_texture_free(&found->texture, cache->gl);
        load(&found->texture, cache->gl, file, LONGEST_CACHED_SIDE, &error);
        found->file = path_format("%s", file);
        found->modified = modified;
    }
    found->last_use = ++cache->uses;
    return &found->texture;
}

void image_cache_clear(image_cache *cache) {
    for (image_cache_entry *entry = cache->entries; entry < cache->entries + IMAGE_CACHE_SIZE; entry++) {
        image_texture_free(&entry->texture, cache->gl);
        entry->file.text[0] = 0;
    }
}
