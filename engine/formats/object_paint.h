// One object's paint as bytes, and those bytes as the data of SB_OP_PAGES events for it or for another object.
//
// The bytes are OBJECT_PAINT_MAGIC; then, in 32 bits each, the version, the canvas's width and height, and 1 if its
// scale mirrors; the 64-bit hashes of its mesh and of its UVs; a layout as in save_paint.c; and pages as in
// page_file.h.
#pragma once

#include "bake/baker.h"
#include "base/byte_stream.h"

#define OBJECT_PAINT_MAGIC "spraybake paint"

// The baker has baked all of the object's paint, and the GL state is borrowed.
sb_result object_paint_write(baker *baker, const object *object, byte_stream *stream, sb_error *error);
bool object_paint_shares_mesh(const scene *scene, const object *one, const object *other);

typedef struct page_chunk {
    uint32_t layer;
    byte_stream data;
} page_chunk;

typedef ARRAY(page_chunk) page_chunks;

// `from` is NULL if the paint is of `to`'s mesh. Otherwise it is the object that the bytes were just written from, and
// the paint goes by position. Free the chunks whatever the result.
sb_result object_paint_read(const scene *scene, const void *bytes, size_t size, const object *to, const object *from,
                            float reach, page_chunks *chunks, sb_error *error);
// Adds a chunk that takes all of one layer's paint off the object. Call it before object_paint_read, which seals it.
sb_result object_paint_add_bare(page_chunks *chunks, const object *to, uint32_t layer, sb_error *error);
void object_paint_free(page_chunks *chunks);
