// Finds the pages that one ray reaches: cone culling, occlusion culling, and then the footprint. It works in steps of
// about a millisecond at most, so that an update can stop inside a wide ray. No GL.
#pragma once

#include "canvas/canvas.h"
#include "paint/footprint.h"
#include "paint/occlusion_cull.h"

typedef enum search_phase { SEARCH_DONE, SEARCH_CONE, SEARCH_OCCLUSION, SEARCH_FOOTPRINT } search_phase;

// It keeps its memory from one ray to the next. A zeroed one has found nothing.
typedef struct page_search {
    search_phase phase;
    const ray *ray;
    cone_cull cull;
    occlusion_cull occlusion;
    splat splat;
    float window_texels; // for a splat; see occlusion_window_texels
    footprint footprint;
} page_search;

// Leaves it done, with nothing found.
void page_search_clear(page_search *search);

// These are false when out of memory.
// `ignored` is an object, or SCENE_NONE, and `level` is one of detail. The ray must outlast the search.
bool page_search_begin_cone(page_search *search, const ray *ray, uint32_t ignored, uint32_t level, const scene *scene,
                            const poses *poses);
bool page_search_step(page_search *search);
// For a ray with no cone, in one step. `canvas` is the object's, or NULL if it has none yet.
bool page_search_object(page_search *search, const ray *ray, const object *object, const canvas *canvas);

void page_search_free(page_search *search);
