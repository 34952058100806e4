// An array of integer texels that is written anew for each use, and that shaders read as a buffer texture. Writing one
// is a copy on the CPU. Writing a 2D texture that is in use costs a draw, and on Intel's GPUs a submission too.
#pragma once

#include "gpu/gpu.h"

#include <stddef.h>

// A zeroed one with `words` set is empty.
typedef struct buffer_texture {
    int words; // of 32 bits in a texel: 1 or 4
    GLuint texture, buffer;
    size_t bytes; // that it takes on the GPU
} buffer_texture;

// The most texels that one may be given. OpenGL 4.5 guarantees about 65,000, and real drivers allow many millions.
size_t buffer_texture_limit(const gpu *gl);
// Replaces its texels, and binds it to a texture unit.
sb_result buffer_texture_stream(buffer_texture *list, const gpu *gl, GLuint unit, const void *texels, size_t count,
                                sb_error *error);
// Binds it to an image unit too, for shaders/paint/buffer_texture.glsl.
void buffer_texture_bind_image(const buffer_texture *list, const gpu *gl, GLuint unit);
void buffer_texture_free(buffer_texture *list, const gpu *gl);
