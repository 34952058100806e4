// The painter takes one ray at a time from its cone to the pages that it reaches. Its caller decides, page by page,
// whether each is to be painted. Each call does little work, so the caller may stop inside any ray. Call it only while
// the GL state is borrowed.
//
// After painter_begin, call painter_next_page until painter_is_finished. To paint a page, call painter_prepare_page
// and painter_paint_page. Call painter_flush at any time.
#pragma once

#include "canvas/canvas_store.h"
#include "paint/occlusion_cull.h"
#include "painting/history.h"

typedef struct painter painter;

enum { PAINTER_MOST_COMING = 64 };

// NULL when out of memory. It changes no GL state, and neither does its end.
painter *painter_create(canvas_store *store, const scene *scene);
void painter_destroy(painter *painter);
// These two are for tests, and come before any ray. The second uses the UV pass that GPUs get.
void painter_set_options(painter *painter, occlusion_options options);
void painter_use_gpu_shaders(painter *painter);

// The poses, the objects and the pictures must stay as they are until the ray is finished or another begins. After any
// error, the ray must begin again.
// It brings the poses to the entry's. `in_order` says that the entries after it will follow, so it may look ahead.
sb_result painter_begin(painter *painter, const history *history, uint32_t index, bool in_order, poses *poses,
                        sb_error *error);
// Ends the looking ahead. Call it before anything else changes the history or the poses.
void painter_pause(painter *painter);
// Call it before going on with a ray in a later update.
sb_result painter_resume(painter *painter, sb_error *error);
bool painter_is_finished(const painter *painter);
// Lists the first few existing pages that a cone is known to reach, and has the processor fetch what painting them
// reads.
size_t painter_coming_pages(const painter *painter, const page *pages[PAINTER_MOST_COMING]);
// Gives a page by its canvas and its number. The canvas is NULL if the call went on other work.
sb_result painter_next_page(painter *painter, canvas **found, uint32_t *number, sb_error *error);
// Works on the depth map. If that is not ready yet, the next page will be this one again.
sb_result painter_prepare_page(painter *painter, const page *page, bool *ready, sb_error *error);
// Adds it to the batch, or coats it at once if it stays flat.
sb_result painter_paint_page(painter *painter, page *page, sb_error *error);

// Sends the batch to the GPU. Do so before a page that is in it is read or released.
sb_result painter_flush(painter *painter, sb_error *error);
// True while the batch waits to be flushed again. No canvas, object or shape that it uses may be dropped until then.
bool painter_flush_failed(const painter *painter);
// Forgets what waits in it, and the ray in progress. It makes no GL call.
void painter_drop_batch(painter *painter);
// The cells that wait in the batch, once for each ray, and the depth pass as a number of cells. Each takes the GPU
// about the same time.
uint64_t painter_waiting_cells(const painter *painter);
// Video memory for the depth maps and the batch. The store has the rest of the painter's as its `painter_bytes`.
uint64_t painter_fixed_bytes(const painter *painter);
// Runs the shaders once on a scrap of canvas, as drivers finish building a shader only then.
sb_result painter_warm_up(painter *painter, sb_error *error);
// Changes when the paint of a ray may.
uint64_t painter_fingerprint(void);

// These free what it keeps on the GPU for an object, a shape, or all of them. The batch must be empty.
void painter_drop_object(painter *painter, uint32_t object);
void painter_drop_shape(painter *painter, uint32_t shape);
void painter_drop_all(painter *painter);
