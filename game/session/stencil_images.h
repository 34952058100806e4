// The stencil pictures that a painting has been given, by number, so that the one that is up can be drawn.
#pragma once

#include <spraybake/event.h>

typedef struct stencil_image {
    struct stencil_image *next;
    uint32_t number;
    size_t size;
    uint8_t png[];
} stencil_image;

// Keeps a copy from an SB_OP_IMAGE, in place of any with its number. `list` starts as NULL.
void stencil_images_add(stencil_image **list, const sb_event *event);
const stencil_image *stencil_images_find(const stencil_image *list, uint32_t number);
// The number of the picture that has these bytes, or 0.
uint32_t stencil_images_number(const stencil_image *list, const uint8_t *png, size_t size);
void stencil_images_clear(stencil_image **list);
