// A PNG or JPEG file as a mipmapped texture of sRGB-encoded RGBA, with its top row first.
#pragma once

#include <glad/gl.h>
#include <spraybake/base.h>

#define IMAGE_TEXTURE_FILES ".png.jpg.jpeg."

// A zeroed one holds no picture.
typedef struct image_texture {
    GLuint name;
    int width, height;
} image_texture;

// A photo is turned upright as its Exif data says. After a failure the texture keeps its earlier picture.
sb_result image_texture_load(image_texture *texture, const GladGLContext *gl, const char *file, sb_error *error);
void image_texture_free(image_texture *texture, const GladGLContext *gl);
