// Materials on the GPU: their textures and how they are sampled.
#pragma once

#include "gpu/gpu.h"
#include "render/mip_chain.h"
#include "render/preset.h"

// A material's textures. The first MAP_COMMON are bound to the texture units of their numbers.
enum { MAP_COLOR, MAP_DETAIL, MAP_EMISSION, MAP_OCCLUSION, MAP_TRANSMISSION, MAP_COUNT, MAP_COMMON = MAP_OCCLUSION };

enum { MATERIAL_SAMPLERS = 3 * 3 * 2 }; // one for each combination of u wrapping, v wrapping and filter

typedef struct gpu_material {
    material material;
    GLuint textures[MAP_COUNT], samplers[MAP_COUNT];
    vec3s mean_color; // linear
    bool shiny;       // metal or glass, which look wrong without reflections
    bool transparent; // blended, or glass
} gpu_material;

typedef struct material_texture {
    texture_source source;
    GLuint name;
    vec4s mean; // the average texel, from 0 to 1, not decoded from sRGB
} material_texture;

typedef struct gpu_materials {
    gpu_material *items; // one for each of the look's materials, or a plain one
    size_t material_count;
    ARRAY(material_texture) textures;
    GLuint samplers[MATERIAL_SAMPLERS];
    float filtering; // what the samplers are set to: the anisotropy, or 0 for one mipmap level
} gpu_materials;

// Uploads the scene's materials, unless they are already there.
sb_result gpu_materials_sync(gpu_materials *materials, const gpu *gl, const model_look *look, sb_error *error);
void gpu_materials_set_filtering(gpu_materials *materials, const gpu *gl, const preset *preset);
void gpu_materials_free(gpu_materials *materials, const gpu *gl);

static inline const gpu_material *gpu_materials_get(const gpu_materials *materials, const mesh_part *part) {
    return &materials->items[materials->material_count ? part->material : 0];
}
