#include "render/mip_chain.h"

#include "base/error.h"
#include "base/memory.h"
#include "scene/image.h"

#include <string.h>

typedef struct decoded_image {
    const uint8_t *rgba;
    uint8_t *owned;
    int width, height;
    bool out_of_memory;
} decoded_image;

static decoded_image decode(const model_look *look, int index, const uint8_t *absent) {
    decoded_image read = {0};
    const image *file = index < 0 ? NULL : &look->images.items[index];
    sb_result result =
        file ? image_decode(file->bytes, file->size, &read.owned, &read.width, &read.height, NULL) : SB_ERROR_NOT_FOUND;
    if (result != SB_OK)
        return (decoded_image){absent, NULL, 1, 1, result == SB_ERROR_MEMORY};
    read.rgba = read.owned;
    return read;
}

// Copies two channels, stretched to the texture's size.
static void copy_pair(const mip_chain *into, int to, const decoded_image *from_image, int from) {
    uint8_t *out = into->rgba + to;
    size_t step = ((size_t)from_image->width << 16) / (size_t)into->width;
    for (int y = 0; y < into->height; y++) {
        const uint8_t *row =
            from_image->rgba + (size_t)(y * from_image->height / into->height) * (size_t)from_image->width * 4;
        for (size_t x = 0; x < (size_t)into->width; x++, out += 4)
            memcpy(out, row + (x * step >> 16) * 4 + from, 2);
    }
}

// Colours are averaged as squares, which is near enough to linear light that far walls keep their brightness.
static void downsample(uint8_t *out, const uint8_t *in, int width, int height, bool colors) {
    size_t across = width > 1 ? 4 : 0, down = height > 1 ? (size_t)width * 4 : 0;
    for (int y = 0; y < mip_chain_side(height, 1); y++) {
        const uint8_t *at = in + (size_t)y * 2 * down;
        for (int x = 0; x < mip_chain_side(width, 1); x++, at += 8)
            for (size_t i = 0; i < 4; i++) {
                int a = at[i], b = at[i + across], c = at[i + down], d = at[i + across + down];
                int twice = colors && i < 3 ? (int)sqrtf((float)(a * a + b * b + c * c + d * d)) : (a + b + c + d) / 2;
                *out++ = (uint8_t)((twice + 1) / 2);
            }
    }
}

static size_t level_bytes(const mip_chain *made, int level) {
    return (size_t)mip_chain_side(made->width, level) * (size_t)mip_chain_side(made->height, level) * 4;
}

static int largest(int a, int b, int least) {
    return a > b && a > least ? a : b > least ? b : least;
}

sb_result mip_chain_create(mip_chain *made, const model_look *look, texture_source source, sb_error *error) {
    static const uint8_t white[4] = {255, 255, 255, 255}, flat[4] = {128, 128};
    decoded_image first = decode(look, source.first, source.detail ? flat : white),
                  second = decode(look, source.second, white);
    // llvmpipe would compile a shader again for a texture with a single level.
    *made =
        (mip_chain){.width = largest(first.width, second.width, 2), .height = largest(first.height, second.height, 2)};
    size_t size = 0;
    while ((made->width | made->height) >> made->levels)
        size += level_bytes(made, made->levels++);
    uint8_t *level = made->rgba = first.out_of_memory || second.out_of_memory ? NULL : memory_calloc(size + 1, 1);
    if (level) {
        copy_pair(made, 0, &first, 0);
        copy_pair(made, 2, source.detail ? &second : &first, source.detail ? 1 : 2);
        for (int i = 0; i + 1 < made->levels; level += level_bytes(made, i++))
            downsample(level + level_bytes(made, i), level, mip_chain_side(made->width, i),
                       mip_chain_side(made->height, i), !source.detail);
    }
    memory_free(first.owned);
    memory_free(second.owned);
    return made->rgba ? SB_OK : error_memory(error);
}
