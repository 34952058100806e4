// PNG and JPEG files as mipmapped textures of sRGB-encoded RGBA, top row first, and a cache of those that panels show.
#pragma once

#include "base/folders.h"

#include <glad/gl.h>
#include <spraybake/base.h>

#define IMAGE_TEXTURE_FILES ".png.jpg.jpeg."
#define IMAGE_CACHE_SIZE 32 // more than one page shows

// An empty texture that is clamped at its edges, with all its levels if `filter` uses mipmaps.
GLuint image_make_texture(const GladGLContext *gl, GLenum format, int width, int height, GLint filter);

// A zeroed one holds no picture.
typedef struct image_texture {
    GLuint name;
    int width, height;
    bool bottom_up; // as a picture is that GL has drawn
} image_texture;

// A photo is turned upright as its Exif data says. After a failure the texture keeps its earlier picture.
sb_result image_texture_load(image_texture *texture, const GladGLContext *gl, const char *file, sb_error *error);
void image_texture_free(image_texture *texture, const GladGLContext *gl);

typedef struct image_cache_entry {
    path file;
    double modified;
    image_texture texture;
    uint64_t last_use;
} image_cache_entry;

// Set `gl` in a zeroed one.
typedef struct image_cache {
    const GladGLContext *gl;
    image_cache_entry entries[IMAGE_CACHE_SIZE];
    uint64_t uses;
} image_cache;

// Whether image_cache_get has the file at hand.
bool image_cache_has(const image_cache *cache, const char *file);
// A large picture is reduced to 1024 pixels a side or less. A file that has changed is loaded again. One that cannot be
// read gives a texture with no picture.
const image_texture *image_cache_get(image_cache *cache, const char *file);
void image_cache_clear(image_cache *cache);
