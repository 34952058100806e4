// The surface that paint cannot reach: what lies inside something, or closely faces another surface. No GL.
#pragma once

#include "canvas/canvas.h"

enum { REACH_STEP = 4, REACH_SIDE = PAGE_SIDE / REACH_STEP };

// A bit for each square of texels of one page that is out of reach, wholly or in part.
typedef struct reach_mask {
    uint32_t page;
    uint16_t rows[REACH_SIDE];
} reach_mask;

typedef ARRAY(reach_mask) reach_masks;

static inline bool reach_mask_has(const reach_mask *mask, int x, int y) {
    return mask->rows[y / REACH_STEP] >> x / REACH_STEP & 1;
}

// Lists the pages that have any such square, in order. False when out of memory.
bool reach_find(const scene *scene, const object *object, float gap, reach_masks *masks);
// NULL if the page is not listed.
const reach_mask *reach_mask_of(const reach_masks *masks, uint32_t page);
