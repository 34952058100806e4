// The depth pass. Each ray of a batch that needs a depth map gets a square of one texture, which is filled with the
// nearness of the first surface from the nozzle. Each splat gets a square for its shape. What a square holds does not
// depend on where it lies, so the paint does not depend on how rays are batched.
//
// Polygons are drawn. Triangles of a few pixels are read from the meshes on the GPU, and rasterised by a compute
// shader.
#pragma once

#include "gpu/buffer_texture.h"
#include "paint/cone_cull.h"
#include "paint/cutouts.h"
#include "paint/splat.h"

typedef struct atlas_square {
    int x, y, size; // a size of 0 is none
} atlas_square;

// The values describe the polygon's plane at its last vertex.
typedef struct atlas_vertex {
    vec2s at;    // pixels
    vec2s slope; // of the nearness, by the pixel
    float w, least_w, most_w;
    float u; // for a cut-out
} atlas_vertex;

// The material's u and v and the vertices' alpha are each multiplied by the nearness.
typedef struct cutout_vertex {
    atlas_vertex common;
    vec3s along_x; // how those three change by the pixel
    float v;
    vec3s along_y;
    float alpha;
} cutout_vertex;

typedef struct cutout_draw {
    const cutout *cutout;
    ARRAY(cutout_vertex) vertices;
} cutout_draw;

// One texel of a buffer texture, from which the vertex shader makes a triangle.
typedef struct atlas_disc {
    vec2s center; // pixels
    float reach, opacity;
} atlas_disc;

typedef struct atlas_triangle {
    uint32_t address; // in the heap of triangles
    uint32_t ray;     // in the batch
} atlas_triangle;

typedef enum atlas_program {
    ATLAS_POLYGONS,
    ATLAS_CUTOUTS,
    ATLAS_DISCS,
    ATLAS_TRIANGLES,
    ATLAS_PROGRAMS
} atlas_program;

// Drawing is estimated in pixels. These take about as long as a cell of the UV pass, and a triangle's set-up.
enum { ATLAS_WORK_A_CELL = 2000, ATLAS_WORK_A_TRIANGLE = 60 };

// A zeroed one is empty; its GL objects are made by the first draw.
typedef struct atlas {
    GLuint texture, placeholder, framebuffer, vertex_array, empty_array, buffer, programs[ATLAS_PROGRAMS];
    ARRAY(atlas_vertex) clears, polygons;
    ARRAY(atlas_disc) discs;
    buffer_texture drawn_discs;
    ARRAY(cutout_draw) cutouts;
    ARRAY(atlas_triangle) triangles;
    uint64_t work;    // that waits to be drawn
    int x, y, bottom; // squares fill shelves: where the next goes, and where its shelf ends
} atlas;

// False if the atlas must be drawn and emptied before it takes squares of these sizes, either of which may be 0.
bool atlas_has_room(const atlas *atlas, int first_size, int second_size);

// These four are false when out of memory.
bool atlas_add_square(atlas *atlas, int size, atlas_square *square);
// `slope` is that of the polygon's nearness in the window.
bool atlas_add_polygon(atlas *atlas, atlas_square square, const polygon_corner *corners, int count, vec2s slope);
// `points` are the triangle's corners in cone space, and `values` what cutout_corners gives.
bool atlas_add_cutout(atlas *atlas, atlas_square square, const polygon_corner *corners, int count, const cutout *cutout,
                      const vec3s points[3], const vec3s values[3]);
bool atlas_add_splat(atlas *atlas, atlas_square square, const splat *splat);

// Draws what was added, and binds the result for the UV pass. The heaps must be bound. The squares keep their content.
// After a failure, the next call draws it all again.
sb_result atlas_draw(atlas *atlas, const gpu *gl, sb_error *error);
// Frees the squares for other rays, and forgets what was not drawn.
void atlas_empty(atlas *atlas);
void atlas_free(atlas *atlas, const gpu *gl);
