// What a model file holds, in the engine's terms: plain data, which owns its arrays and strings.
#pragma once

#include "base/array.h"
#include "geometry/mesh.h"

// A texture stays encoded until something needs its pixels.
typedef struct image {
    char *name;
    uint8_t *bytes; // a file that stb_image reads
    size_t size;
    int width, height;
} image;

typedef enum wrap_mode { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } wrap_mode;

typedef struct texture_slot {
    int image; // in the list of images, or -1
    wrap_mode wrap_u, wrap_v;
    bool nearest;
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
    texture_slot color_map, emission_map; // sRGB, through `color_uvs`
    texture_slot normal_map, finish_map;  // through `detail_uvs`; roughness is green and metalness blue
} material;

typedef struct property {
    char *key, *value;
} property;

typedef ARRAY(property) property_list;

// One object to be. A sheared node gets a mesh of its own with the shear applied.
typedef struct model_node {
    char *name; // valid UTF-8; it may be empty or repeated
    uint32_t mesh;
    sb_pose pose;
    vec3s scale; // a mirror is a negative x
    bool prop;
    property_list properties;
} model_node;

// How a scene looks, apart from its shapes.
typedef struct model_look {
    ARRAY(material) materials;
    ARRAY(image) images;
    bool has_sun;            // the file has a directional light
    vec3s to_sun, sun_color; // a unit vector, and a linear colour whose largest channel is 1
} model_look;

typedef struct model {
    ARRAY(mesh) meshes;
    ARRAY(model_node) nodes;
    model_look look;
    bool has_camera; // the file has a camera named "start"
    vec3s camera_position, camera_forward;
} model;

// White, rough, not metal, with no name and no maps.
material model_plain_material(void);

// The value of this key, or NULL.
const char *model_property(const property_list *properties, const char *key);

void model_free_properties(property_list *properties);
void model_free_look(model_look *look);
void model_free(model *model);
