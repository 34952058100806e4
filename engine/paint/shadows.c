#include "paint/shadows.h"

#include "paint/depth_slices.h"

// Up to this many facets are compared in pairs.
enum { FEW = 48 };

enum { BEFORE = 1, ON = 2, BEHIND = 4 };

// Which sides of the other's plane the facet has corners on.
static unsigned sides_of(const cone_cull *cone_cull, const facet *of, const facet *other, float margin) {
    const cone_cull_corner *corners = &cone_cull->corners.items[of->first_corner];
    unsigned sides = 0;
    for (int i = 0; i < of->corner_count; i++) {
        float gap = corners[i].w - cone_cull_plane_w(cone_cull, other, corners[i].u, corners[i].v);
        sides |= gap > margin * corners[i].w ? BEFORE : gap < -margin * corners[i].w ? BEHIND : ON;
    }
    return sides;
}

// As a share of the window.
static float area_of(const cone_cull *cone_cull, const facet *facet) {
    const cone_cull_corner *c = &cone_cull->corners.items[facet->first_corner];
    float twice = 0;
    for (int i = 2; i < facet->corner_count; i++)
        twice += (c[i - 1].u - c[0].u) * (c[i].v - c[0].v) - (c[i - 1].v - c[0].v) * (c[i].u - c[0].u);
    return fabsf(twice) / (8 * CONE_CULL_WINDOW * CONE_CULL_WINDOW);
}

// True if this facet and its neighbours in one plane fill the window exactly.
static bool is_part_of_screen(const cone_cull *cone_cull, const facet *seed) {
    float area = 0;
    for (const facet *facet = cone_cull->facets.items; facet < cone_cull->facets.items + cone_cull->facets.count;
         facet++)
        if (facet->front == seed->front && sides_of(cone_cull, facet, seed, CONE_CULL_SAME_PLANE) == ON)
            area += area_of(cone_cull, facet);
    return fabsf(area - 1) < 4e-6f;
}

// Without this, whatever stands behind a wall would get a canvas.
static void drop_behind_screens(cone_cull *cone_cull) {
    facet *facets = cone_cull->facets.items, *end = facets + cone_cull->facets.count;
    int tries = 16;
    for (const facet *seed = facets; seed < end && tries > 0; seed++) {
        if (!seed->trimmed || area_of(cone_cull, seed) < 0.2f)
            continue;
        tries--;
        if (!is_part_of_screen(cone_cull, seed))
            continue;
        for (facet *facet = facets; facet < end; facet++)
            if (sides_of(cone_cull, facet, seed, CONE_CULL_SURELY_BEHIND) == BEHIND)
                facet->corner_count = 0;
    }
}

// Returns how many facets are left, and lists the first FEW of them.
static size_t drop_beyond_receivers(cone_cull *cone_cull, const facet **left) {
    facet *facets = cone_cull->facets.items, *end = facets + cone_cull->facets.count;
    float farthest = FLT_MAX;
    for (const facet *facet = facets; facet < end; facet++)
        if (facet->front && facet->corner_count)
            farthest = glm_min(farthest, facet->least_w);
    size_t count = 0;
    for (facet *facet = facets; facet < end; facet++) {
        if (facet->most_w < farthest)
            facet->corner_count = 0;
        if (facet->corner_count && count++ < FEW)
            left[count - 1] = facet;
    }
    return count;
}

bool shadows_settle(cone_cull *cone_cull) {
    if (cone_cull->facets.count < 2)
        return false;
    drop_behind_screens(cone_cull);
    if (depth_slices_drop_hidden(cone_cull))
        return false;
    const facet *left[FEW];
    size_t count = drop_beyond_receivers(cone_cull, left);
    if (count > FEW) {
        for (size_t i = 0; i < cone_cull->facets.count; i++)
            if (sides_of(cone_cull, &cone_cull->facets.items[i], left[0], CONE_CULL_SAME_PLANE) & ~(unsigned)ON)
                return true;
        return false;
    }
    // A shadow needs both: some of the receiver behind the blocker's plane, and some of the blocker before its plane.
    for (size_t receiver = 0; receiver < count; receiver++)
        for (size_t blocker = 0; blocker < count && left[receiver]->front; blocker++)
            if (sides_of(cone_cull, left[receiver], left[blocker], CONE_CULL_SAME_PLANE) & BEHIND &&
                sides_of(cone_cull, left[blocker], left[receiver], CONE_CULL_SAME_PLANE) & BEFORE)
                return true;
    return false;
}
