// Stencils: a picture on a card between the nozzle and the surface, and the mask that the picture makes.
#pragma once

#include "geometry/vector.h"
#include "gpu/gpu.h"

typedef struct stencil_picture {
    uint64_t hash;
    int width, height;
    size_t size;
    uint8_t png[];
} stencil_picture;

typedef struct stencil {
    const stencil_picture *picture; // NULL when none is up
    pose pose;
    float width, height;
} stencil;

// Copies the file, if it decodes. Free `made`.
sb_result stencil_read_picture(const uint8_t *png, size_t size, stencil_picture **made, sb_error *error);

// A mask is an R8 texture with mipmaps that is 1 where paint passes. 0 when out of memory.
GLuint stencil_upload_mask(const gpu *gl, const uint8_t *openings, int width, int height);
sb_result stencil_make_mask(const gpu *gl, const stencil_picture *picture, GLuint *mask, sb_error *error);
