#include "geometry/topology.h"

#include "base/memory.h"
#include "geometry/texel_map.h"

enum { SAFE_LEVEL = 2, TOP_LEVEL = 6, QUARTER = TEXEL_TILE / 2 };

typedef struct limiter {
    uint16_t *limits;
    int pages_x;
    unsigned level;
} limiter;

static void limit_row(void *user, int row, int first, int last) {
    const limiter *limiter = user;
    for (int x = first; x <= last; x++) {
        uint16_t *limits = &limiter->limits[row / 2 * limiter->pages_x + x / 2];
        int shift = 3 * (x % 2) + 6 * (row % 2);
        if (((unsigned)*limits >> shift & 7u) > limiter->level)
            *limits = (uint16_t)((*limits & ~(7u << shift)) | limiter->level << shift);
    }
}

// A bilinear sample reads texels up to one and a half of their sides away, of which the first 4 may be gutter.
static void limit_near_edge(limiter *limiter, texel_grid grid, vec2s a, vec2s b) {
    const vec2s line[3] = {a, b, b};
    for (limiter->level = SAFE_LEVEL; limiter->level < TOP_LEVEL; limiter->level++)
        texel_map_scan(line, (float)(3 << limiter->level) - 4, grid, limit_row, limiter);
}

uint16_t *mip_limits_find(const surface *surface, const bvh *tree, const topology *topology) {
    int pages_x = texel_map_tiles(surface->width), pages_y = texel_map_tiles(surface->height);
    size_t count = (size_t)pages_x * (size_t)pages_y;
    limiter limiter = {memory_alloc(count * sizeof(uint16_t)), pages_x, 0};
    if (!limiter.limits)
        return NULL;
    for (size_t i = 0; i < count; i++)
        limiter.limits[i] = TOP_LEVEL * 01111;
    for (uint32_t i = 0; i < tree->item_count; i++) {
        unsigned seams = topology->triangles[i].seam_edges;
        vec2s corners[3];
        if (seams)
            texel_map_corners(surface, tree->items[i], corners);
        for (int edge = 0; edge < 3; edge++)
            if (seams >> edge & 1)
                limit_near_edge(&limiter, (texel_grid){QUARTER, 2 * pages_x, 2 * pages_y}, corners[edge],
                                corners[(edge + 1) % 3]);
    }
    return limiter.limits;
}
