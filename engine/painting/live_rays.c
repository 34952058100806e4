#include "painting/live_rays.h"

#include "base/memory.h"

static bool is_live(const history *history, size_t index) {
    const ray *ray = &history->entries.items[index].ray;
    return ray->kind == RAY_SPRAY && !ray_erases(ray) && !history_is_undone(history, (uint32_t)index);
}

static bool clears_all(const history *history, size_t index) {
    const entry *entry = &history->entries.items[index];
    return entry->ray.kind == RAY_CLEAR && entry->object == SCENE_NONE && !(entry->ray.flags & RAY_ONE_LAYER) &&
           !history_is_undone(history, (uint32_t)index);
}

bool live_rays_update(live_rays *live, const history *history) {
    if (history->depth == 0 && !live->copies && !(live->copies = memory_alloc(SB_LIVE_RAYS * sizeof *live->copies)))
        return false;
    bool afresh = live->history_revision != history->revision;
    size_t end = history->entries.count, first = end, oldest = afresh ? 0 : (size_t)(live->counted - history->trimmed);
    uint32_t found = 0;
    for (; first > oldest && found < SB_LIVE_RAYS && !clears_all(history, first - 1); first--)
        found += is_live(history, first - 1);
    if (afresh || (first > oldest && clears_all(history, first - 1))) {
        live->revision++;
        live->count = 0;
    }
    for (uint64_t number = live->added; live->copies && first < end; first++)
        if (is_live(history, first))
            live->copies[number++ % SB_LIVE_RAYS] = history->entries.items[first].ray;
    live->added += found;
    live->count = live->count + found < SB_LIVE_RAYS ? live->count + found : SB_LIVE_RAYS;
    live->counted = history->trimmed + end;
    live->history_revision = history->revision;
    return true;
}

// The history may have been reset since the update.
uint32_t live_rays_newest(const live_rays *live, const history *history, const ray **rays, uint32_t most) {
    uint32_t listed = 0;
    most = most < live->count ? most : live->count;
    for (; live->copies && listed < most; listed++)
        rays[listed] = &live->copies[(live->added - 1 - listed) % SB_LIVE_RAYS];
    uint64_t end = live->counted - history->trimmed;
    end = end < history->entries.count ? end : history->entries.count;
    for (; end > 0 && listed < most && !clears_all(history, end - 1); end--)
        if (is_live(history, end - 1))
            rays[listed++] = &history->entries.items[end - 1].ray;
    return listed;
}

void live_rays_free(live_rays *live) {
    memory_free(live->copies);
}
