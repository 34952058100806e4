// What lies under the paint: an object's own material, sampled at the texels of its canvas.
#pragma once

#include "geometry/surface.h"
#include "scene/model.h"

// A material's image, decoded to 8-bit RGBA. Without pixels it counts as white.
typedef struct decoded_image {
    uint8_t *pixels;
    int width, height;
} decoded_image;

// What all of an export's canvases share. Workers only read it.
typedef struct material_library {
    model_look look;
    material plain;         // stands in if the look has no materials
    decoded_image *decoded; // by image; decoded only while a canvas needs them
    float to_linear[256], to_fraction[256];
    uint8_t to_srgb[UINT16_MAX + 1];
} material_library;

// Leaves `decoded` to the caller.
void material_bake_fill_library(material_library *library, const model_look *look);

static inline const material *material_bake_material(const material_library *library, const mesh_part *part) {
    return part->material < library->look.materials.count ? &library->look.materials.items[part->material]
                                                          : &library->plain;
}

// In linear light.
typedef struct material_sample {
    vec4s color;
    vec3s emission;
    float roughness, metalness;
} material_sample;

// A place on a surface. Set the first two members, then enter a triangle.
typedef struct material_baker {
    const material_library *library;
    const surface *surface;
    const mesh_part *part;
    const material *material;
    const decoded_image *color_map, *emission_map, *finish_map; // NULL where there is none
    bool even;                                                  // every point of the part gives `factors`
    material_sample factors;
    const uint32_t *vertices;
    vec2s corners[3];       // in texels
    vec3s along_x, along_y; // how the corners' weights change from texel to texel
    int taps;               // samples a side in each texel, where the texture is finer than the canvas
} material_baker;

void material_bake_enter(material_baker *baker, uint32_t triangle);
// Outside the triangle, it gives the nearest point on it.
material_sample material_bake_at(const material_baker *baker, int x, int y);
