// Where an export gets its paint from, which does not change while it runs. Both calls are made on the thread that
// steps the export.
#pragma once

#include "base/memory.h"

#include <spraybake/base.h>

enum {
    CANVAS_COMBINED = -1, // in place of a paint layer: the visible ones, combined
    CANVAS_SOURCE_LAYERS = 16,
    CANVAS_SOURCE_MAX_LEVEL = 6,
};

// A rectangle of one mip level. Level L is ceil(side / 2^L) texels a side, box-filtered and aligned at the top left.
typedef struct canvas_request {
    uint32_t object; // its index in the scene
    int layer, level;
    int x, y, width, height; // inside the level
    // RGBA, linear and premultiplied, row by row. In the finish, red is gloss and green is metalness; it may be NULL.
    uint16_t *paint, *finish;
} canvas_request;

static inline size_t canvas_request_texels(const canvas_request *request) {
    return (size_t)request->width * (size_t)request->height;
}

// Both arrays are one block, which starts at `paint`. False when out of memory.
static inline bool canvas_request_allocate(canvas_request *request, bool with_finish) {
    size_t values = canvas_request_texels(request) * 4;
    request->paint = memory_alloc(values * sizeof *request->paint * (with_finish ? 2 : 1));
    request->finish = with_finish && request->paint ? request->paint + values : NULL;
    return request->paint != NULL;
}

typedef struct canvas_source {
    void *user;
    // Whether the object may have paint in this layer, and whether any of it may have a finish.
    void (*find)(void *user, uint32_t object, int layer, bool *paint, bool *finish);
    // Fills the request's arrays. Whatever has no paint reads as zeros.
    sb_result (*read)(void *user, const canvas_request *request, sb_error *error);
} canvas_source;
