// The pictures that events bring, and the stencils that hold them up. Neither changes once it is made, and both are
// shared by counting references.
#pragma once

#include "geometry/vector.h"

typedef struct picture {
    uint32_t references;
    uint32_t number; // that the event gave it. A later picture may have taken that
    uint64_t hash;
    int width, height;
    size_t size;
    uint8_t file[];
} picture;

// A card with a picture, between the nozzle and the surface.
typedef struct stencil {
    uint32_t references;
    picture *picture;
    sb_pose pose;
    float width, height;
} stencil;

// Copies the file, if it decodes.
sb_result picture_create(uint32_t number, const uint8_t *file, size_t size, picture **made, sb_error *error);
// Holds the data of an SB_OP_PAGES in the same way, with no number and no size. NULL when out of memory.
picture *picture_hold(const uint8_t *bytes, size_t size);
// NULL when out of memory.
stencil *stencil_create(picture *picture, sb_pose pose, float width, float height);

// All four allow NULL.
picture *picture_retain(picture *picture);
void picture_release(picture *picture);
stencil *stencil_retain(stencil *stencil);
void stencil_release(stencil *stencil);
