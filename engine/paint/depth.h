// The depth pass. Each ray of a batch that needs one gets a square of one texture, and a single draw fills them all
// with the nearness of the first surface from the nozzle. What a square holds does not depend on where it lies.
//
// A facet of a few pixels costs less to fill in than to send, so those go into the picture that the draw starts from.
#pragma once

#include "gpu/gpu.h"
#include "paint/cone_cull.h"

enum { DEPTH_SIZE = 1024 };

typedef struct depth_square {
    int x, y, size; // a size of 0 is none
} depth_square;

typedef struct depth_vertex {
    vec2s at;    // pixels
    vec2s slope; // of the nearness, by the pixel
    float w, least_w, most_w;
} depth_vertex;

// A zeroed one is empty; its GL objects are made by the first draw.
typedef struct depth_atlas {
    GLuint texture, framebuffer, program, vertex_array, buffer;
    ARRAY(depth_vertex) vertices;
    float *specks; // DEPTH_SIZE² pixels, or NULL; all 0 unless `has_specks`
    bool has_specks;
    int x, y, bottom; // squares fill shelves: where the next goes, and where its shelf ends
} depth_atlas;

// The side that resolves the receivers' texels.
int depth_size_for(const cone_cull *cone_cull);
// False if the atlas must be drawn first.
bool depth_has_room(const depth_atlas *atlas, int size);
// False when out of memory.
bool depth_add(depth_atlas *atlas, const cone_cull *cone_cull, int size, depth_square *square);
// Draws the squares, and frees them for the next batch.
sb_result depth_draw(depth_atlas *atlas, const gpu *gl, sb_error *error);
void depth_free(depth_atlas *atlas, const gpu *gl);
