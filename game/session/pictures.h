// The stencil pictures that a painting has been given, by number, so that the one that is up can be drawn.
#pragma once

#include <spraybake/event.h>

typedef struct picture {
    struct picture *next;
    uint32_t number;
    size_t size;
    uint8_t png[];
} picture;

// Keeps a copy from an SB_OP_IMAGE, in place of any with its number. `list` starts as NULL.
void pictures_add(picture **list, const sb_event *event);
const picture *pictures_find(const picture *list, uint32_t number);
// The number of the picture that has these bytes, or 0.
uint32_t pictures_number(const picture *list, const uint8_t *png, size_t size);
void pictures_clear(picture **list);
