// Finds the rays that live mode shows: the newest SB_LIVE_RAYS sprays that add paint, since the last clear of all
// objects, as of the last update. An update only counts them. The renderer reads them when it draws. No GL.
#pragma once

#include "render/live_ring.h"
#include "world/history.h"

// A zeroed one is empty.
typedef struct live_rays {
    live_version version;
    uint32_t count;
    uint64_t counted; // entries that have been counted, including those that the history has dropped since
    bool rewound;     // some of the counted entries have been undone, so the next update counts afresh
    // A history that is not kept drops its entries once they are baked. Its live rays are copied to this circular
    // list of SB_LIVE_RAYS, in which ray number `version.added` is written next.
    ray *copies;
} live_rays;

// Call it after an undo, and after the history is reset.
void live_rays_rewind(live_rays *live, const history *history);
// Counts the history's new entries. Call it before they are baked. False when out of memory.
bool live_rays_update(live_rays *live, const history *history);
// Lists up to `most` rays, newest first, and returns how many it listed.
uint32_t live_rays_newest(const live_rays *live, const history *history, const ray **rays, uint32_t most);
void live_rays_free(live_rays *live);
