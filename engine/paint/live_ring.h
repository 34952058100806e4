// Keeping live mode's ring of rays.
#pragma once

#include "paint/ray.h"
#include "paint/view.h"

// Makes the buffer, with every slot empty. False when out of memory.
bool live_ring_create(live_ring *ring, const gpu *gl);
void live_ring_empty(live_ring *ring, const gpu *gl);

// The ring holds only what three vec4 can say: sprays that add paint.
static inline bool live_ring_takes(const ray *ray) {
    return ray->op == SB_OP_SPRAY && ray->finish != SB_FINISH_BUFF;
}

void live_ring_push(live_ring *ring, const gpu *gl, const ray *ray);
