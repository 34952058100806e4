// What lies under the paint: an object's own material, sampled at the texels of its canvas.
#pragma once

#include "geometry/surface.h"
#include "scene/model.h"

// A material's image, decoded to 8-bit RGBA. Without pixels it counts as white.
typedef struct picture {
    uint8_t *pixels;
    int width, height;
} picture;

// What all of an export's canvases share. Workers only read it.
typedef struct palette {
    model_look look;
    material plain;    // stands in if the look has no materials
    picture *pictures; // by image; decoded only while a canvas needs them
    float to_linear[256], to_fraction[256];
    uint8_t to_srgb[UINT16_MAX + 1];
} palette;

// Leaves `pictures` to the caller.
void underlay_fill_palette(palette *palette, const model_look *look);

static inline const material *underlay_material(const palette *palette, const mesh_part *part) {
    return part->material < palette->look.materials.count ? &palette->look.materials.items[part->material]
                                                          : &palette->plain;
}

// In linear light.
typedef struct underlay_sample {
    vec4s color;
    vec3s emission;
    float roughness, metalness;
} underlay_sample;

// A place on a surface. Set the first two members, then enter a triangle.
typedef struct underlay {
    const palette *palette;
    const surface *surface;
    const mesh_part *part;
    const material *material;
    const picture *color_map, *emission_map, *finish_map; // NULL where there is none
    bool even;                                            // every point of the part gives `factors`
    underlay_sample factors;
    const uint32_t *vertices;
    vec2s corners[3];       // in texels
    vec3s along_x, along_y; // how the corners' weights change from texel to texel
    int taps;               // samples a side in each texel, where the texture is finer than the canvas
} underlay;

void underlay_enter(underlay *underlay, uint32_t triangle);
// Outside the triangle, it gives the nearest point on it.
underlay_sample underlay_at(const underlay *underlay, int x, int y);
