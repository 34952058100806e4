// Bilinear sampling of a decoded texture, as a GPU does it.
#pragma once

#include "scene/model_look.h"

// glTF takes these numbers from OpenGL.
enum {
    TEXTURE_NEAREST = 9728,
    TEXTURE_LINEAR = 9729,
    TEXTURE_TRILINEAR = 9987,
    TEXTURE_REPEAT = 10497,
    TEXTURE_CLAMP = 33071,
    TEXTURE_MIRROR = 33648,
};

// 8-bit RGBA.
typedef struct decoded_image {
    uint8_t *pixels;
    int width, height;
} decoded_image;

// The two pixels either side of a coordinate, and the second one's share.
typedef struct texture_span {
    int first, second;
    float share;
} texture_span;

// floorf is a library call on processors that we cannot assume to have SSE4.
static inline float texture_round_down(float value) {
    float whole = fabsf(value) < 1e9f ? (float)(int)value : value;
    return whole > value ? whole - 1 : whole;
}

static inline texture_span texture_find_span(float coordinate, int size, wrap_mode wrap, bool nearest) {
    if (wrap == WRAP_REPEAT)
        coordinate -= texture_round_down(coordinate);
    else if (wrap == WRAP_MIRROR)
        coordinate = 1 - fabsf(coordinate - 2 * texture_round_down(coordinate / 2) - 1);
    float place = (coordinate > 0 ? coordinate < 1 ? coordinate : 1 : 0) * (float)size + 0.5f;
    texture_span found = {(int)place - 1, (int)place, place - (float)(int)place};
    if (found.first < 0)
        found.first = wrap == WRAP_REPEAT ? size - 1 : 0;
    if (found.second >= size)
        found.second = wrap == WRAP_REPEAT ? 0 : size - 1;
    if (nearest)
        found.share = found.share >= 0.5f ? 1.0f : 0.0f;
    return found;
}

// `decode` turns a byte of red, green or blue into its value. The slot's transform is not applied.
__attribute__((always_inline)) static inline vec4s texture_sample(const decoded_image *image, const texture_slot *slot,
                                                                  const float decode[256], vec2s uv) {
    texture_span x = texture_find_span(uv.x, image->width, slot->wrap_u, slot->nearest);
    texture_span y = texture_find_span(uv.y, image->height, slot->wrap_v, slot->nearest);
    const uint8_t *upper = image->pixels + (size_t)y.first * (size_t)image->width * 4;
    const uint8_t *lower = image->pixels + (size_t)y.second * (size_t)image->width * 4;
    const uint8_t *a = upper + x.first * 4, *b = upper + x.second * 4, *c = lower + x.first * 4,
                  *d = lower + x.second * 4;
    float wa = (1 - x.share) * (1 - y.share), wb = x.share * (1 - y.share), wc = (1 - x.share) * y.share,
          wd = x.share * y.share;
    return (vec4s){{decode[a[0]] * wa + decode[b[0]] * wb + decode[c[0]] * wc + decode[d[0]] * wd,
                    decode[a[1]] * wa + decode[b[1]] * wb + decode[c[1]] * wc + decode[d[1]] * wd,
                    decode[a[2]] * wa + decode[b[2]] * wb + decode[c[2]] * wc + decode[d[2]] * wd,
                    ((float)a[3] * wa + (float)b[3] * wb + (float)c[3] * wc + (float)d[3] * wd) * (1.0f / 255)}};
}
