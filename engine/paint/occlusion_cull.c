#include "paint/occlusion_cull.h"

#define TEXELS_A_PIXEL 1.5f
// As a share of the nearness, a gap that is surely narrower than the depth test's bias.
#define SAME_PLANE (DEPTH_BIAS * 2 / 3)

// At the least size, the depth test's filter stays within the view.
enum { LEAST_SIZE = 64, ENOUGH_SIZE = 320, MOST_SIZE = 1024 };
// Up to this many polygons are compared in pairs.
enum { FEW = 32 };
// Curved occluders are looked for among at most this many triangles, in a window at least this many texels wide.
enum { MOST_SHEET_TRIANGLES = 3000, LEAST_SHEET_TEXELS = 256 };
enum { BEFORE = 1, ON = 2, BEHIND = 4 };

// Which sides of the other's plane the polygon has corners on.
static unsigned sides_of(const cone_cull *cull, const cull_item *of, const cull_item *other) {
    const polygon_corner *corners = &cull->corners.items[of->first];
    unsigned sides = 0;
    for (uint32_t i = 0; i < of->count; i++) {
        float gap = corners[i].w - cull_plane_w(cull, other, corners[i].u, corners[i].v);
        sides |= gap > SAME_PLANE * corners[i].w ? BEFORE : gap < -SAME_PLANE * corners[i].w ? BEHIND : ON;
    }
    return sides;
}

// A shadow needs both: some of a receiver behind a blocker's plane, and some of that blocker before the receiver's.
static bool may_have_shadows(const cone_cull *cull) {
    const cull_item *polygons[FEW];
    size_t count = 0;
    for (const cull_item *item = cull->items.items; item < cull->items.items + cull->items.count; item++) {
        if (!item->active || (item->is_polygon && item->facing == (FACING_FRONT | FACING_BACK)))
            continue;
        if (!item->is_polygon || count == FEW)
            return true;
        polygons[count++] = item;
    }
    for (size_t receiver = 0; receiver < count; receiver++)
        for (size_t blocker = 0; blocker < count && polygons[receiver]->receives; blocker++)
            if (blocker != receiver && polygons[blocker]->blocks &&
                sides_of(cull, polygons[receiver], polygons[blocker]) & BEHIND &&
                sides_of(cull, polygons[blocker], polygons[receiver]) & BEFORE)
                return true;
    return false;
}

// Returns the nearness of the farthest receiver, or FLT_MAX if there is none.
static float drop_beyond_receivers(cone_cull *cull) {
    cull_item *items = cull->items.items, *end = items + cull->items.count;
    float farthest_w = FLT_MAX;
    for (const cull_item *item = items; item < end; item++)
        if (item->active && item->receives)
            farthest_w = glm_min(farthest_w, item->least_w);
    for (cull_item *item = items; item < end; item++)
        item->active &= item->most_w * (1 + CONE_SURELY_BEHIND) >= farthest_w;
    return farthest_w;
}

// Returns the nearness of the nearest dropped receiver whose object has others left, and so may share a cell with them.
static float drop_hidden(cone_cull *cull, const coarse_depth *coarse) {
    float nearest_shared = 0;
    for (const cull_target *target = cull->targets.items; target < cull->targets.items + cull->targets.count;
         target++) {
        float nearest_dropped = 0;
        bool any_left = false;
        for (uint32_t i = target->first_item; i < target->first_item + target->item_count; i++) {
            cull_item *item = &cull->items.items[i];
            if (item->active && coarse_depth_may_hide(coarse, item->most_w)) {
                vec2s low, high;
                cull_item_bounds(cull, item, &low, &high);
                item->active = !coarse_depth_hides(coarse, low, high, item->most_w);
                if (!item->active && item->receives)
                    nearest_dropped = glm_max(nearest_dropped, item->most_w);
            }
            any_left |= item->active && item->receives;
        }
        nearest_shared = any_left ? glm_max(nearest_shared, nearest_dropped) : nearest_shared;
    }
    return nearest_shared;
}

float occlusion_window_texels(const cone_cull *cull) {
    float at_farthest = 0, at_nearest = FLT_MAX;
    for (const cull_target *target = cull->targets.items; target < cull->targets.items + cull->targets.count;
         target++) {
        float least_w = FLT_MAX, most_w = 0;
        for (uint32_t i = target->first_item; i < target->first_item + target->item_count; i++) {
            const cull_item *item = &cull->items.items[i];
            if (item->active && item->receives)
                least_w = glm_min(least_w, item->least_w), most_w = glm_max(most_w, item->least_w);
        }
        if (most_w == 0)
            continue;
        float texels = 2 * CONE_WINDOW * target->cone.spread.x / surface_texel_size(&target->object->shape->surface);
        at_farthest = fmaxf(at_farthest, texels / least_w);
        at_nearest = fminf(at_nearest, texels / most_w);
    }
    // Paint that carries far past the nearest receiver is thin, and its shadows may be softer.
    return fminf(at_farthest, fmaxf(4 * at_nearest, ENOUGH_SIZE * TEXELS_A_PIXEL));
}

static int depth_size_for(const occlusion_cull *occlusion, const cone_cull *cull) {
    if (occlusion->options.depth_size > 0)
        return occlusion->options.depth_size;
    return (int)ceilf(glm_clamp(occlusion_window_texels(cull) / TEXELS_A_PIXEL, LEAST_SIZE, MOST_SIZE) / 4) * 4;
}

// They cost time for each triangle, and save it for each hidden cell.
static bool are_sheets_worth_finding(const occlusion_cull *occlusion, const cone_cull *cull) {
    size_t triangles = 0;
    for (const cull_item *item = cull->items.items; item < cull->items.items + cull->items.count; item++)
        triangles += item->is_polygon ? 1 : cull->targets.items[item->target].clusters->tree.nodes[item->place].count;
    if (occlusion->options.always_sheets || triangles <= FEW || triangles > MOST_SHEET_TRIANGLES)
        return occlusion->options.always_sheets;
    float texels = occlusion_window_texels(cull), cells = texels * texels / (TEXEL_CELL * TEXEL_CELL);
    return texels >= LEAST_SHEET_TEXELS && (float)triangles <= 3 * cells;
}

void occlusion_cull_skip(occlusion_cull *occlusion) {
    occlusion->coarse.nearest = 0;
    occlusion->depth_size = 0;
    occlusion->farthest = FLT_MAX;
}

bool occlusion_cull_run(occlusion_cull *occlusion, cone_cull *cull) {
    occlusion_cull_skip(occlusion);
    if (occlusion->options.no_shortcuts) {
        occlusion->depth_size = depth_size_for(occlusion, cull);
        return true;
    }
    bool one_sheet = !cull->touches_nozzle && depth_slices_cull(cull);
    float farthest_w = drop_beyond_receivers(cull);
    bool shadows = !one_sheet && farthest_w < FLT_MAX && may_have_shadows(cull);
    if (shadows && !cull->touches_nozzle) {
        if (!coarse_depth_draw(&occlusion->coarse, cull) ||
            (are_sheets_worth_finding(occlusion, cull) && !coarse_depth_add_sheets(&occlusion->coarse, cull)))
            return false;
        float nearest_shared = drop_hidden(cull, &occlusion->coarse);
        farthest_w = drop_beyond_receivers(cull);
        shadows =
            farthest_w < FLT_MAX && (nearest_shared * (1 + CONE_SURELY_BEHIND) >= farthest_w || may_have_shadows(cull));
    }
    occlusion->farthest = (1 + CONE_SURELY_BEHIND / 2) / farthest_w;
    occlusion->depth_size = shadows ? depth_size_for(occlusion, cull) : 0;
    return true;
}
