// Redraws an object's maps in the space of its paint UVs, with the paint laid over them, one span of texels at a time.
#pragma once

#include "export/material_maps.h"
#include "export/source_mesh.h"

#include <spraybake/files.h>

// What all of an export's objects share. Workers only read it.
typedef struct bake_library {
    decoded_image *images; // by the document's images; decoded only while an object needs them
    sb_export_preset preset;
    float to_linear[256], to_fraction[256];
    uint8_t to_srgb[UINT16_MAX + 1];
} bake_library;

// Fills the tables.
void material_bake_fill_library(bake_library *library);

// What one primitive's texels are drawn from.
typedef struct bake_primitive {
    alpha_mode alpha;
    map_input *inputs;    // by map
    vec2s *uvs[MAP_MAX];  // by map, for each corner, before the transform. Maps on one UV set share an array
    source_frames frames; // empty if tangent space stays as it is
    _Atomic bool painted; // some of its texels have paint that would show
    // If model.glb has it on shared maps: its object as a member of those, and its number there.
    const struct export_images *shared;
    uint32_t shared_number;
} bake_primitive;

// Reads the vertex data that the inputs need. Always close it.
sb_result material_bake_open(bake_primitive *baked, const source_mesh *mesh, uint32_t number, const map_slots *slots,
                             sb_error *error);
void material_bake_close(bake_primitive *baked);

// One triangle, ready to be drawn.
typedef struct material_baker {
    // The caller sets these.
    const bake_library *library;
    const source_mesh *mesh;
    const map_slots *slots;
    bake_primitive *primitives;
    const surface *target;    // the mesh's surface, with the size of the images
    uint8_t *pixels[MAP_MAX]; // NULL for a map that is not drawn

    uint32_t triangle, first_corner; // the second counts within the primitive
    bake_primitive *primitive;
    bool varies;            // some input differs from texel to texel
    vec2s corners[3];       // in texels
    vec3s along_x, along_y; // how the corners' weights change from texel to texel
    struct bake_texture {
        const decoded_image *image; // NULL without one
        // A map on the UV set that was kept is read straight from a texel's place: `uvs` is then the UV at the images'
        // origin and its change along x and y. That copies the artist's own padding too.
        bool direct;
        vec2s uvs[3]; // otherwise at the corners. Both are after the transform
        int taps;     // samples a side in each texel, where the texture is finer than the images
    } textures[MAP_MAX];
} material_baker;

void material_bake_enter(material_baker *baker, uint32_t triangle);

// Mixes the corners' values for the point of the triangle that is nearest to a texel's centre.
vec2s material_bake_interpolate(const material_baker *baker, const vec2s values[3], int x, int y);
// The distance in texels from a texel's centre to the triangle.
float material_bake_distance(const material_baker *baker, int x, int y);

// Texels of one row that belong to the triangle. One that is outside it shows the nearest point on it.
typedef struct bake_span {
    int x, y, count;                // at most TEXEL_TILE
    const uint16_t *paint, *finish; // as the canvas holds them; the second may be NULL
} bake_span;

// Writes the span into every map. True if it has any paint.
bool material_bake_span(const material_baker *baker, bake_span span);
