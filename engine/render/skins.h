// A skin is a material on the GPU: its textures and how they are sampled.
#pragma once

#include "gpu/gpu.h"
#include "render/preset.h"
#include "render/texels.h"

// These are also their texture units.
enum { SKIN_COLOR, SKIN_DETAIL, SKIN_EMISSION, SKIN_MAPS };

enum { SKIN_SAMPLERS = 3 * 3 * 2 }; // for each way to wrap u, to wrap v, and to filter

typedef struct skin {
    material material;
    GLuint textures[SKIN_MAPS], samplers[SKIN_MAPS];
    vec3s mean_color; // linear
    bool shiny;       // metal or smooth enough to look wrong without reflections
} skin;

typedef struct skin_texture {
    texel_recipe recipe;
    GLuint name;
    vec4s mean; // from 0 to 1, as stored
} skin_texture;

typedef struct skins {
    skin *items; // one for each of the look's materials, or a plain one
    size_t material_count;
    ARRAY(skin_texture) textures;
    GLuint samplers[SKIN_SAMPLERS];
    GLuint paint_sampler;
    float filtering; // what the samplers are set to: the anisotropy, or 0 for one mipmap level
} skins;

// Uploads the look, unless that was done.
sb_result skins_sync(skins *skins, const gpu *gl, const model_look *look, sb_error *error);
void skins_set_filtering(skins *skins, const gpu *gl, const preset *preset);
void skins_free(skins *skins, const gpu *gl);

static inline const skin *skins_get(const skins *skins, const mesh_part *part) {
    return &skins->items[skins->material_count ? part->material : 0];
}
