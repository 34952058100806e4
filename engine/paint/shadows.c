#include "paint/shadows.h"

#include "paint/layers.h"

// Up to this many facets are compared in pairs.
enum { FEW = 48 };

enum { BEFORE = 1, ON = 2, BEHIND = 4 };

// Which sides of the other's plane the facet has corners on.
static unsigned sides_of(const survey *survey, const facet *of, const facet *other, float margin) {
    const survey_corner *corners = &survey->corners.items[of->first_corner];
    unsigned sides = 0;
    for (int i = 0; i < of->corner_count; i++) {
        float gap = corners[i].w - survey_plane_w(survey, other, corners[i].u, corners[i].v);
        sides |= gap > margin * corners[i].w ? BEFORE : gap < -margin * corners[i].w ? BEHIND : ON;
    }
    return sides;
}

// As a share of the window.
static float area_of(const survey *survey, const facet *facet) {
    const survey_corner *c = &survey->corners.items[facet->first_corner];
    float twice = 0;
    for (int i = 2; i < facet->corner_count; i++)
        twice += (c[i - 1].u - c[0].u) * (c[i].v - c[0].v) - (c[i - 1].v - c[0].v) * (c[i].u - c[0].u);
    return fabsf(twice) / (8 * SURVEY_WINDOW * SURVEY_WINDOW);
}

// True if this facet and its neighbours in one plane fill the window exactly.
static bool is_part_of_screen(const survey *survey, const facet *seed) {
    float area = 0;
    for (const facet *facet = survey->facets.items; facet < survey->facets.items + survey->facets.count; facet++)
        if (facet->front == seed->front && sides_of(survey, facet, seed, SURVEY_SAME_PLANE) == ON)
            area += area_of(survey, facet);
    return fabsf(area - 1) < 4e-6f;
}

// Without this, whatever stands behind a wall would get a canvas.
static void drop_behind_screens(survey *survey) {
    facet *facets = survey->facets.items, *end = facets + survey->facets.count;
    int tries = 16;
    for (const facet *seed = facets; seed < end && tries > 0; seed++) {
        if (!seed->trimmed || area_of(survey, seed) < 0.2f)
            continue;
        tries--;
        if (!is_part_of_screen(survey, seed))
            continue;
        for (facet *facet = facets; facet < end; facet++)
            if (sides_of(survey, facet, seed, SURVEY_SURELY_BEHIND) == BEHIND)
                facet->corner_count = 0;
    }
}

// Returns how many facets are left, and lists the first FEW of them.
static size_t drop_beyond_receivers(survey *survey, const facet **left) {
    facet *facets = survey->facets.items, *end = facets + survey->facets.count;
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

bool shadows_settle(survey *survey) {
    if (survey->facets.count < 2)
        return false;
    drop_behind_screens(survey);
    if (layers_drop_hidden(survey))
        return false;
    const facet *left[FEW];
    size_t count = drop_beyond_receivers(survey, left);
    if (count > FEW) {
        for (size_t i = 0; i < survey->facets.count; i++)
            if (sides_of(survey, &survey->facets.items[i], left[0], SURVEY_SAME_PLANE) & ~(unsigned)ON)
                return true;
        return false;
    }
    // A shadow needs both: some of the receiver behind the blocker's plane, and some of the blocker before its plane.
    for (size_t receiver = 0; receiver < count; receiver++)
        for (size_t blocker = 0; blocker < count && left[receiver]->front; blocker++)
            if (sides_of(survey, left[receiver], left[blocker], SURVEY_SAME_PLANE) & BEHIND &&
                sides_of(survey, left[blocker], left[receiver], SURVEY_SAME_PLANE) & BEFORE)
                return true;
    return false;
}
