// Live mode's ring buffer of rays on the GPU. It is filled only when a live or split picture is drawn.
#pragma once

#include "gpu/gpu.h"
#include "painting/painting.h"

// A zeroed ring is empty.
typedef struct live_ring {
    GLuint buffer; // a shader storage buffer of SB_LIVE_RAYS slots
    uint32_t next; // the slot that is overwritten next, which holds the oldest ray once the ring is full
    uint32_t count;
    uint64_t revision, added; // the live rays', when it last followed them
} live_ring;

// Uploads the rays that the ring lacks, one at a time.
sb_result live_ring_sync(live_ring *ring, const gpu *gl, const painting *painting, sb_error *error);
void live_ring_free(live_ring *ring, const gpu *gl);
