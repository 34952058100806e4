// sRGB and linear light, and how paint's finish maps to glTF's roughness.
#pragma once

#include <math.h>
#include <spraybake/base.h>

// Paint's roughness at a gloss of 0 and of 1. shaders/lib/paint_over.glsl has the same two numbers.
#define COLOR_MATTE_ROUGHNESS 0.75f
#define COLOR_MIRROR_ROUGHNESS 0.08f

static inline float color_to_linear(float srgb) {
    return srgb <= 0.04045f ? srgb / 12.92f : powf((srgb + 0.055f) / 1.055f, 2.4f);
}

static inline float color_to_srgb(float linear) {
    return linear <= 0.0031308f ? linear * 12.92f : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

// Channel 0 (red) to 2, in sRGB from 0 to 1.
static inline float color_channel(sb_color color, int channel) {
    return (float)(color >> (16 - 8 * channel) & 255) / 255;
}
