#include "paint/page_search.h"

void page_search_clear(page_search *search) {
    search->phase = SEARCH_DONE;
    search->cull.targets.count = search->cull.levels = 0;
    occlusion_cull_skip(&search->occlusion);
    footprint_begin(&search->footprint);
}

bool page_search_begin_cone(page_search *search, const ray *ray, uint32_t ignored, uint32_t level, const scene *scene,
                            const poses *poses) {
    page_search_clear(search);
    search->ray = ray;
    search->phase = SEARCH_CONE;
    cull_query query = {ray_cone(ray), ignored, ray->ignored_group, ray->kind == RAY_BALL, level};
    return cone_cull_begin(&search->cull, scene, poses, &query);
}

bool page_search_step(page_search *search) {
    const ray *ray = search->ray;
    cone_cull *cull = &search->cull;
    splat *splat = ray->kind == RAY_SPLAT ? &search->splat : NULL;
    bool room = true;
    if (search->phase == SEARCH_CONE) {
        room = cone_cull_step(cull);
        if (cone_cull_is_done(cull))
            search->phase = cull->items.count > 0 ? SEARCH_OCCLUSION : SEARCH_DONE;
    } else if (search->phase == SEARCH_OCCLUSION) {
        room = ray->kind == RAY_BALL || occlusion_cull_run(&search->occlusion, cull);
        if (splat) {
            splat_make(splat, ray->seed);
            search->window_texels = occlusion_window_texels(cull);
        }
        search->phase = SEARCH_FOOTPRINT;
    } else {
        room = footprint_step(&search->footprint, cull, &search->occlusion.coarse, splat);
        if (footprint_is_done(&search->footprint, cull))
            search->phase = SEARCH_DONE;
    }
    return room;
}

// What only takes paint off reaches the pages that the canvas has, and a fill reaches the rest through its background.
// A picture reaches every page, and so does whatever has to leave holes or locked parts out.
bool page_search_object(page_search *search, const ray *ray, const object *object, const canvas *canvas) {
    page_search_clear(search);
    footprint *footprint = &search->footprint;
    cull_target target = {.object = object,
                          .pose.locks = ray->locks,
                          .clusters = &object->shape->clusters,
                          .cone = {.spread = {{1, 1}}, .range = 1}};
    const texel_map *map = &object->shape->texel_map;
    uint32_t all = texel_map_count(map);
    bool fills = ray->kind == RAY_FILL && !object->shape->has_cutouts && !ray->locks,
         existing = fills || (ray_erases(ray) && ray->kind != RAY_PICTURE && !ray->locks);
    size_t count = !existing ? all : canvas ? canvas->pages.count : 0;
    if (!array_push(&search->cull.targets, target) || !array_reserve(&footprint->marks, count + 1))
        return false;
    for (uint32_t i = 0; i < count; i++)
        footprint->marks.items[i] =
            (page_mark){0, existing ? canvas->pages.items[i]->number : i, UINT32_MAX, PAGE_ALL_CELLS};
    if (fills && !(canvas && canvas->background))
        footprint->marks.items[count++] = (page_mark){0, all, UINT32_MAX, PAGE_ALL_CELLS};
    footprint->marks.count = footprint->finished_marks = count;
    return true;
}

void page_search_free(page_search *search) {
    cone_cull_free(&search->cull);
    footprint_free(&search->footprint);
    coarse_depth_free(&search->occlusion.coarse);
}
