// Finds the rays that live mode shows: the newest SB_LIVE_RAYS sprays that add paint, since the last clear of all
// objects, as of the last update. An update only counts them. The renderer reads them when it draws.
#pragma once

#include "painting/history.h"

#include <spraybake/render.h>

// A zeroed one is empty.
typedef struct live_rays {
    uint64_t revision; // changes whenever rays are taken off the list, as by an undo
    uint64_t added;    // grows by one for each ray that is added; a jump of SB_LIVE_RAYS may stand for more
    uint32_t count;
    uint64_t counted;          // entries, including those that the history has trimmed since
    uint64_t history_revision; // that they were counted at
    // A history with no strokes trims its entries once they are baked. Its live rays are copied to this circular
    // list of SB_LIVE_RAYS, in which ray number `added` is written next.
    ray *copies;
} live_rays;

// Counts the history's new entries. Call it before they are baked. False when out of memory.
bool live_rays_update(live_rays *live, const history *history);
// Lists up to `most` rays, newest first, and returns how many it listed.
uint32_t live_rays_newest(const live_rays *live, const history *history, const ray **rays, uint32_t most);
void live_rays_free(live_rays *live);
