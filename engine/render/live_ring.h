// Live mode's ring buffer of rays on the GPU. It is filled only when a live or split picture is drawn.
#pragma once

#include "gpu/gpu.h"
#include "painting/ray.h"

#include <spraybake/render.h>

// Identifies the list of live rays, so that a ring can tell what it has missed.
typedef struct live_version {
    uint64_t revision; // changes whenever rays are taken off the list, as by an undo
    uint64_t added;    // grows by one for each ray that is added; a jump of SB_LIVE_RAYS may stand for more
} live_version;

// Where the ring gets its rays.
typedef struct live_source {
    live_version (*version)(const sb_world *world);
    // Lists up to `most` rays, newest first, and returns how many it listed.
    uint32_t (*newest)(const sb_world *world, const ray **rays, uint32_t most);
} live_source;

// A zeroed ring is empty.
typedef struct live_ring {
    GLuint buffer; // a shader storage buffer of SB_LIVE_RAYS slots
    uint32_t next; // the slot that is overwritten next, which holds the oldest ray once the ring is full
    uint32_t count;
    live_version version;
} live_ring;

// Uploads the rays that the ring lacks, one at a time.
sb_result live_ring_sync(live_ring *ring, const gpu *gl, const live_source *source, const sb_world *world,
                         sb_error *error);
void live_ring_free(live_ring *ring, const gpu *gl);
