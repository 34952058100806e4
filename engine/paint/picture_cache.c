#include "paint/picture_cache.h"

#include "base/color.h"
#include "base/error.h"
#include "base/memory.h"
#include "scene/image.h"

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

// NULL when out of memory.
static uint16_t *premultiply(const uint8_t *pixels, size_t count) {
    float linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = color_to_linear((float)i / 255);
    uint16_t *colors = memory_alloc(count * 4 * sizeof *colors);
    for (size_t i = 0; colors && i < 4 * count; i++)
        colors[i] = (uint16_t)((i % 4 == 3 ? 1 : linear[pixels[i]]) * (float)pixels[i | 3] * 257 + 0.5f);
    return colors;
}

// It may change the pixels. 0 when out of memory.
static GLuint upload(const gpu *gl, uint8_t *pixels, int width, int height, picture_use use) {
    size_t count = (size_t)width * (size_t)height;
    uint16_t *colors = use == PICTURE_COLORS ? premultiply(pixels, count) : NULL;
    if (use == PICTURE_MASK)
        find_openings(pixels, count);
    else if (!colors)
        return 0;
    GLuint texture =
        gpu_texture(gl, colors ? GL_RGBA16 : GL_R8, width, height, 1 + ilogb(width > height ? width : height));
    if (texture) {
        gl->TextureSubImage2D(texture, 0, 0, 0, width, height, colors ? GL_RGBA : GL_RED,
                              colors ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, colors ? (void *)colors : pixels);
        gl->GenerateTextureMipmap(texture);
    }
    memory_free(colors);
    return texture;
}

// The slot that holds the picture, or else the one that was used longest ago.
static uint32_t choose_slot(const picture_slot *slots, const picture *picture) {
    uint32_t oldest = 1;
    for (uint32_t i = 1; i < PICTURE_SLOTS; i++) {
        if (slots[i].texture && slots[i].hash == picture->hash)
            return i;
        oldest = slots[i].batch < slots[oldest].batch ? i : oldest;
    }
    return oldest;
}

static uint64_t bytes_of(const picture *picture, picture_use use) {
    return (uint64_t)picture->width * (uint64_t)picture->height * (use == PICTURE_COLORS ? 8 : 1) * 4 / 3;
}

bool picture_cache_has_room(const picture_cache *cache, const picture *picture, picture_use use, uint64_t batch) {
    const picture_slot *slot = picture ? &cache->slots[use][choose_slot(cache->slots[use], picture)] : NULL;
    return !slot || slot->hash == picture->hash ||
           (slot->batch != batch && cache->bytes + bytes_of(picture, use) <= cache->budget);
}

static void empty_slot(picture_cache *cache, const gpu *gl, picture_slot *slot) {
    gpu_drop_texture(gl, &slot->texture);
    cache->bytes -= slot->bytes;
    *slot = (picture_slot){0};
}

// Drops the pictures that this batch does not use, until that many more bytes fit.
static void make_room(picture_cache *cache, const gpu *gl, uint64_t bytes, uint64_t batch) {
    for (int i = 0; i < 2 * PICTURE_SLOTS && cache->bytes + bytes > cache->budget; i++)
        if (i / 2 > 0 && cache->slots[i % 2][i / 2].batch != batch)
            empty_slot(cache, gl, &cache->slots[i % 2][i / 2]);
}

sb_result picture_cache_need(picture_cache *cache, const gpu *gl, const picture *picture, picture_use use,
                             uint64_t batch, uint32_t *index, sb_error *error) {
    *index = picture ? choose_slot(cache->slots[use], picture) : 0;
    picture_slot *slot = &cache->slots[use][*index];
    if (picture && (!slot->texture || slot->hash != picture->hash)) {
        int width, height;
        uint8_t *pixels;
        TRY(image_decode(picture->file, picture->size, &pixels, &width, &height, error));
        size_t count = (size_t)width * (size_t)height;
        sb_result result =
            use == PICTURE_COLORS ? image_to_srgb(picture->file, picture->size, pixels, count, NULL, error) : SB_OK;
        if (result == SB_OK) {
            empty_slot(cache, gl, slot);
            make_room(cache, gl, bytes_of(picture, use), batch);
            if ((slot->texture = upload(gl, pixels, width, height, use)))
                *slot = (picture_slot){slot->texture, picture->hash, bytes_of(picture, use), 0};
            cache->bytes += slot->bytes;
        }
        memory_free(pixels);
        TRY(result);
    } else if (!slot->texture) {
        slot->texture = upload(gl, (uint8_t[3 * 3 * 4]){0}, 3, 3, use);
    }
    slot->batch = batch;
    return slot->texture ? SB_OK : error_set(error, SB_ERROR_MEMORY, "out of GPU memory for a picture");
}

void picture_cache_free(picture_cache *cache, const gpu *gl) {
    for (int use = 0; use < 2; use++)
        for (int i = 0; i < PICTURE_SLOTS; i++)
            gpu_drop_texture(gl, &cache->slots[use][i].texture);
    *cache = (picture_cache){0};
}
