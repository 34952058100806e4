// The materials, textures and lights of a model or a scene.
#pragma once

#include "base/array.h"
#include "geometry/mesh.h"

// A texture stays encoded until something needs its pixels.
typedef struct image {
    char *name;
    uint8_t *bytes; // a file that image_decode reads
    size_t size;
    int width, height;
} image;

typedef enum wrap_mode { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } wrap_mode;

typedef struct texture_slot {
    int image; // in the list of images, or -1
    wrap_mode wrap_u, wrap_v;
    bool nearest;
    // The file's UV set and transform. The mesh's UVs for this map already have both applied.
    int uv_set;
    vec2s along_u, along_v, offset; // a point is read at u × along_u + v × along_v + offset
} texture_slot;

typedef enum alpha_mode { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } alpha_mode;

// glTF's metallic-roughness material. Factors are linear.
typedef struct material {
    char *name;
    vec4s color;
    vec3s emission;
    float roughness, metalness, normal_scale, alpha_cutoff;
    alpha_mode alpha;
    bool double_sided;
    bool unlit;              // its base colour is shown as it is
    float emission_strength; // a factor on `emission`; it may be above 1
    float occlusion_strength;
    float transmission; // the share of light that passes through, as in glass; alpha is a separate matter
    float ior;          // the index of refraction
    int source;         // in the source document's materials, or -1

    texture_slot color_map;        // sRGB, through `color_uvs`
    texture_slot normal_map;       // through `detail_uvs`
    texture_slot emission_map;     // sRGB; this and the rest go through mesh_map_uvs
    texture_slot finish_map;       // roughness is green and metalness blue
    texture_slot occlusion_map;    // red
    texture_slot transmission_map; // red
} material;

typedef enum light_kind { LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT } light_kind;

// A punctual light, as glTF defines it, in world space.
typedef struct model_light {
    light_kind kind;
    vec3s position, direction;      // it shines along the direction, a unit vector
    vec3s color;                    // linear, from 0 to 1
    float intensity;                // candela, or lux for a directional light
    float range;                    // metres; 0 is no limit
    float inner_angle, outer_angle; // a spot's half-angles, in radians
} model_light;

// How a scene looks, apart from its shapes.
typedef struct model_look {
    ARRAY(material) materials;
    ARRAY(image) images;
    ARRAY(model_light) lights; // the sun is among them
    bool has_sun;              // the file has a directional light
    vec3s to_sun, sun_color;   // a unit vector, and a linear colour whose largest channel is 1
} model_look;

// White, rough, not metal, with no name and no maps.
material model_plain_material(void);

void model_free_look(model_look *look);
