// What each quality level turns on.
#pragma once

#include <spraybake/render.h>

typedef struct preset {
    bool fast;        // ambient light by the vertex, one mipmap level, one shadow tap, reflections only on metal
    bool ssao;        // ambient occlusion from the depth buffer
    int samples;      // for each pixel; with 1, a post-process smooths the edges
    int shadow_size;  // the shadow map's width and height in texels
    float anisotropy; // of texture filtering
} preset;

static inline preset preset_for(sb_quality quality, bool software) {
    if (quality == SB_QUALITY_LOW || (quality == SB_QUALITY_AUTO && software))
        return (preset){.fast = true, .samples = 1, .shadow_size = 2048, .anisotropy = 1};
    if (quality == SB_QUALITY_MEDIUM)
        return (preset){.ssao = true, .samples = 1, .shadow_size = 2048, .anisotropy = software ? 1 : 4};
    return (preset){.ssao = true, .samples = 4, .shadow_size = 4096, .anisotropy = 16};
}
