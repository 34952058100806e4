// A surface is a mesh made ready for paint: scaled, with paint UVs and a canvas size. Objects are rigid instances of
// one.
#pragma once

#include "geometry/mesh.h"

enum { SURFACE_MAX_TEXTURE_SETS = 64 };

// The rectangle of a canvas, in texels, that shows the unit square of one material's own UVs.
typedef struct surface_texture_set {
    uint32_t material;
    int x, y, width, height;
} surface_texture_set;

typedef struct surface {
    // The scale is applied, with the winding turned if it mirrors. Every vertex has a unit normal, every triangle has
    // an area in the mesh's layout, every part has a triangle, and `uv_sets` is empty.
    mesh mesh;
    vec2s *paint_uvs;
    uint32_t *sources; // for each vertex, its number in the mesh that this was made from
    // For each triangle, its number in that mesh. Where the scale mirrors, corners 1 and 2 have changed places.
    uint32_t *source_triangles;
    bool mirrored;     // the scale does mirror
    int width, height; // of the canvas
    bool uvs_kept;
    int uv_set; // which of the mesh's sets was kept. The paint UVs may differ from it by whole tiles
    // If the kept UVs of different materials overlap, each material has a rectangle of the canvas. Otherwise none has.
    surface_texture_set *texture_sets;
    uint32_t texture_set_count;
    const char *uv_note;        // a string literal: why no UV set of the mesh is fit, or ""
    float area;                 // square metres
    float used;                 // the share of the canvas that triangles cover
    bool limited;               // the texture limit held it below the density asked for
    bool coarser_than_textures; // it was to match its textures, but they are tiled too finely for that
} surface;

void surface_free(surface *surface);

// The mean side of a texel, in metres.
static inline float surface_texel_size(const surface *surface) {
    return sqrtf(surface->area / (fmaxf(surface->used, 1e-6f) * (float)surface->width * (float)surface->height));
}
