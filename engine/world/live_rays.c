#include "world/live_rays.h"

#include <stdlib.h>

static bool is_live(const entry *entry) {
    return entry->kind == ENTRY_RAY && entry->ray.op == SB_OP_SPRAY && entry->ray.finish != SB_FINISH_BUFF;
}

static bool clears_all(const entry *entry) {
    return entry->kind == ENTRY_CLEAR && entry->cleared == SCENE_NONE;
}

void live_rays_rewind(live_rays *live, const history *history) {
    if (live->counted > history->dropped + history->end) {
        live->counted = history->dropped + history->end;
        live->rewound = true;
    }
}

bool live_rays_update(live_rays *live, const history *history) {
    if (!history->kept && !live->copies)
        live->copies = malloc(SB_LIVE_RAYS * sizeof *live->copies);
    if (!history->kept && !live->copies)
        return false;
    const entry *entries = history->entries.items;
    uint32_t first = history->end, oldest = live->rewound ? 0 : (uint32_t)(live->counted - history->dropped), found = 0;
    for (; first > oldest && found < SB_LIVE_RAYS && !clears_all(&entries[first - 1]); first--)
        found += is_live(&entries[first - 1]);
    if (live->rewound || (first > oldest && clears_all(&entries[first - 1]))) {
        live->version.revision++;
        live->count = 0;
    }
    for (uint64_t number = live->version.added; live->copies && first < history->end; first++)
        if (is_live(&entries[first]))
            live->copies[number++ % SB_LIVE_RAYS] = entries[first].ray;
    live->version.added += found;
    live->count = live->count + found < SB_LIVE_RAYS ? live->count + found : SB_LIVE_RAYS;
    live->counted = history->dropped + history->end;
    live->rewound = false;
    return true;
}

uint32_t live_rays_newest(const live_rays *live, const history *history, const ray **rays, uint32_t most) {
    uint32_t listed = 0;
    most = most < live->count ? most : live->count;
    if (live->copies) {
        for (; listed < most; listed++)
            rays[listed] = &live->copies[(live->version.added - 1 - listed) % SB_LIVE_RAYS];
        return listed;
    }
    const entry *entries = history->entries.items;
    for (uint64_t end = live->counted; end > 0 && listed < most && !clears_all(&entries[end - 1]); end--)
        if (is_live(&entries[end - 1]))
            rays[listed++] = &entries[end - 1].ray;
    return listed;
}

void live_rays_free(live_rays *live) {
    free(live->copies);
}
