// What each quality level turns on.
#pragma once

#include "gpu/gpu.h"

#include <spraybake/render.h>

typedef struct preset {
    bool fast;        // ambient light by the vertex, one mipmap level, one shadow tap, reflections only on metal
    bool ssao;        // ambient occlusion from the depth buffer
    int samples;      // for each pixel; with 1, a post-process smooths the edges
    int shadow_size;  // the shadow map's width and height in texels
    float anisotropy; // of texture filtering
    float paint_taps; // the same for paint, which has a filter of its own
} preset;

// The automatic quality also gives up multisampling when the host has lowered the render scale to keep up.
static inline preset preset_for(sb_quality quality, gpu_class driver, float scale) {
    static const sb_quality automatic[] = {
        [GPU_SOFTWARE] = SB_QUALITY_LOW, [GPU_INTEGRATED] = SB_QUALITY_MEDIUM, [GPU_DISCRETE] = SB_QUALITY_HIGH};
    int samples = quality == SB_QUALITY_AUTO && scale < 1 ? 1 : 4;
    if (quality == SB_QUALITY_AUTO)
        quality = automatic[driver];
    if (quality == SB_QUALITY_LOW)
        return (preset){.fast = true, .samples = 1, .shadow_size = 2048, .anisotropy = 1, .paint_taps = 1};
    if (quality == SB_QUALITY_MEDIUM)
        return (preset){.ssao = true,
                        .samples = 1,
                        .shadow_size = 2048,
                        .anisotropy = driver == GPU_SOFTWARE ? 1 : 4,
                        .paint_taps = 8};
    return (preset){.ssao = true, .samples = samples, .shadow_size = 4096, .anisotropy = 16, .paint_taps = 16};
}
