// The pictures that panels show, each loaded when it is first asked for.
#pragma once

#include "base/folders.h"
#include "base/image_texture.h"

#define IMAGE_CACHE_SIZE 32 // more than one page shows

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

// A file that has changed is loaded again. One that cannot be read gives a texture with no picture.
const image_texture *image_cache_get(image_cache *cache, const char *file);
void image_cache_clear(image_cache *cache);
