// Copying out the pages of paint that have changed, for a renderer that is not OpenGL.
//
// Keep a texture of each object's width and height, clear at first, and write into it each change that you get. It
// then holds what sb_read_canvas would give: the visible layers, combined. Mipmaps are yours to make.
#ifndef SPRAYBAKE_READBACK_H
#define SPRAYBAKE_READBACK_H

#include <spraybake/base.h>

#define SB_PAGE_SIZE 64 // texels a side

// One page, which is smaller at a canvas's far edges. If `paint` is NULL, it may instead be the whole canvas.
typedef struct sb_page_change {
    sb_object object;
    int x, y, width, height; // texels, from UV (0, 0)
    // Each has four values for a texel, and rows that start SB_PAGE_SIZE texels apart. NULL means all zeros.
    const uint16_t *paint;  // linear, premultiplied RGBA
    const uint16_t *finish; // gloss and metalness, premultiplied by the paint's alpha, and two values to ignore
} sb_page_change;

// The change and its texels last until it returns. It must not change the world or use the world's GL context.
typedef void sb_page_listener(void *user, const sb_page_change *change);

typedef struct sb_readback sb_readback;

// It first tells of all the paint that is already there. A world may have several.
SB_API sb_result sb_readback_create(sb_world *world, sb_page_listener *listener, void *user, sb_readback **readback,
                                    sb_error *error);
// GL. Call it before the world ends. NULL is allowed.
SB_API void sb_readback_destroy(sb_readback *readback);

// GL. Call it after sb_update, in every frame. The listener gets the pages that the GPU has finished copying, and then
// up to 256 that have changed since are asked for (fewer below a budget of 512 MB, and all that a fill covers), so your
// copy lags by a frame or two and nothing waits. With `wait` it bakes and tells everything first. Nothing is told of a
// removed object. After a failure, later calls catch up.
SB_API sb_result sb_readback_update(sb_readback *readback, bool wait, sb_error *error);

#endif
