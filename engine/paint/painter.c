#include "paint/painter.h"

#include "base/memory.h"
#include "base/prefetch.h"
#include "paint/batch.h"
#include "paint/depth_map.h"
#include "paint/look_ahead.h"
#include "paint/warm_up.h"

// A splat's square has about this many pixels for each texel that it covers, within these sizes.
#define SPLAT_PIXELS_A_TEXEL 1.2f
enum { MOST_SPLAT = 512 };

// Past this many pages, or a sixteenth of the budget, the triangles that their texels show are worked out again.
enum { MOST_MAPPED_PAGES = 1 << 16 };
// Meshes that are dropped again within this many rays do not fit their share of the budget, and so get a larger one.
enum { LEAST_RAYS_BETWEEN_DROPS = 64 };

// A target's ray in the batch.
typedef struct batched_ray {
    uint64_t batch; // the serial number that it holds for, or 0
    uint32_t index;
} batched_ray;

struct painter {
    canvas_store *store;
    const scene *scene;
    gpu_meshes meshes;
    batch batch;
    uint64_t mesh_budget, rays_since_drop;

    // The ray in progress.
    entry task;
    uint64_t leader_locks; // its own, before it went on to a follower
    const poses *poses;
    uint32_t level; // of detail. The ray goes through each in turn; without a cone it goes through the followers
    ray_setting setting;
    page_search search;
    look_ahead ahead;
    ARRAY(batched_ray) rays; // by target
    size_t next_mark;
    bool in_atlas;      // it has its squares and pictures
    size_t depth_items; // how many of the cull's are in its depth map
    uint32_t pass;
    // The page that was given last.
    page_mark mark;
    const page_triangles *triangles;
};

painter *painter_create(canvas_store *store, const scene *scene) {
    painter *made = memory_calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->store = store;
    made->scene = scene;
    gpu_meshes_start(&made->meshes, store->memory.tiles.pool.gl, scene);
    batch_start(&made->batch, &store->memory.tiles);
    made->batch.pictures.budget = store->budget / 16;
    made->mesh_budget = store->budget / 12;
    made->rays_since_drop = LEAST_RAYS_BETWEEN_DROPS;
    return made;
}

void painter_destroy(painter *painter) {
    if (!painter)
        return;
    batch_free(&painter->batch);
    gpu_meshes_free(&painter->meshes);
    page_search_free(&painter->search);
    look_ahead_free(&painter->ahead);
    memory_free(painter->rays.items);
    memory_free(painter);
}

void painter_set_options(painter *painter, occlusion_options options) {
    painter->search.occlusion.options = options;
}

void painter_use_gpu_shaders(painter *painter) {
    painter->batch.uv_pass.software = false;
}

static sb_result keep_meshes_in_budget(painter *painter, sb_error *error) {
    gpu_meshes *meshes = &painter->meshes;
    painter->rays_since_drop++;
    if (texture_heap_bytes(&meshes->triangles) + texture_heap_bytes(&meshes->vertices) <= painter->mesh_budget)
        return SB_OK;
    TRY(painter_flush(painter, error));
    if (painter->rays_since_drop < LEAST_RAYS_BETWEEN_DROPS)
        painter->mesh_budget = texture_heap_bytes(&meshes->triangles) + texture_heap_bytes(&meshes->vertices);
    else
        gpu_meshes_free(meshes);
    painter->rays_since_drop = 0;
    return SB_OK;
}

static sb_result begin_level(painter *painter, bool searched, sb_error *error) {
    const entry *task = &painter->task;
    const ray *ray = &painter->task.ray;
    page_search *search = &painter->search;
    painter->rays.count = painter->next_mark = 0;
    painter->in_atlas = false;
    if (ray->kind == RAY_SPRAY && ray->amount == 0) {
        page_search_clear(search);
        return SB_OK;
    }
    search->ray = ray;
    bool begun = searched ||
                 (ray_has_cone(ray) ? page_search_begin_cone(search, ray, task->object, painter->level, painter->scene,
                                                             painter->poses)
                                    : page_search_object(search, ray, painter->scene->objects.items[task->object],
                                                         canvas_store_find(painter->store, task->object, task->layer)));
    if (!begun || !array_reserve(&painter->rays, search->cull.targets.count))
        return error_memory(error);
    while (painter->rays.count < search->cull.targets.count)
        painter->rays.items[painter->rays.count++] = (batched_ray){0};
    bool stencilled = task->stencil && ray_has_cone(ray) && ray->kind != RAY_DRIP && ray->kind != RAY_BALL;
    painter->setting = gpu_ray_setting(ray, stencilled ? task->stencil : NULL, task->picture);
    return SB_OK;
}

// Threads may be reading the poses, so they change only after those have stopped.
sb_result painter_begin(painter *painter, const history *history, uint32_t index, bool in_order, poses *poses,
                        sb_error *error) {
    TRY(keep_meshes_in_budget(painter, error));
    const entry *entry = &history->entries.items[index];
    bool has_cone = ray_has_cone(&entry->ray);
    if (has_cone && (entry->changes != poses->changes || painter->ahead.given == 0)) {
        look_ahead_empty(&painter->ahead);
        poses_seek(poses, &history->states, entry->changes);
    }
    painter->task = *entry;
    painter->leader_locks = entry->ray.locks;
    painter->poses = poses;
    painter->level = 0;
    return begin_level(
        painter, has_cone && in_order && look_ahead_take(&painter->ahead, history, poses, index, &painter->search),
        error);
}

void painter_pause(painter *painter) {
    look_ahead_stop(&painter->ahead);
}

// The next level of detail that the cone may reach, or for a ray with none, the next follower's index plus 1. Else 0.
static uint32_t next_level(const painter *painter) {
    if (ray_has_cone(&painter->task.ray)) {
        uint32_t above = painter->search.cull.levels >> painter->level >> 1;
        return above ? painter->level + 1 + (uint32_t)__builtin_ctz(above) : 0;
    }
    const lod_link *lod =
        painter->search.cull.targets.count > 0 ? &painter->search.cull.targets.items->object->lod : NULL;
    return lod && (painter->level > 0 || lod->level == 0) ? lod->next : 0;
}

static bool is_level_finished(const painter *painter) {
    return painter->search.phase == SEARCH_DONE && painter->next_mark == painter->search.footprint.marks.count;
}

sb_result painter_resume(painter *painter, sb_error *error) {
    return cone_cull_restore_bends(&painter->search.cull) ? SB_OK : error_memory(error);
}

bool painter_is_finished(const painter *painter) {
    return is_level_finished(painter) && !next_level(painter);
}

size_t painter_coming_pages(const painter *painter, const page *pages[PAINTER_MOST_COMING]) {
    const page_search *search = &painter->search;
    const canvas *canvas = NULL;
    const gpu_mesh *mesh = NULL;
    size_t count = 0, marks = ray_has_cone(&painter->task.ray) ? search->footprint.marks.count : 0;
    for (size_t i = 0; i < marks && i < PAINTER_MOST_COMING; i++) {
        const page_mark *mark = &search->footprint.marks.items[i];
        if (i == 0 || mark->target != mark[-1].target) {
            const object *object = search->cull.targets.items[mark->target].object;
            canvas = canvas_store_find(painter->store, object->info.index, painter->task.layer);
            mesh = canvas ? gpu_meshes_find(&painter->meshes, object->shape) : NULL;
        }
        if (mesh && mesh->places[mark->page])
            prefetch(&mesh->pages.items[mesh->places[mark->page] - 1], sizeof(page_triangles));
        if (canvas && (pages[count] = canvas_find_page(canvas, mark->page)))
            prefetch(pages[count++], sizeof(page));
    }
    return count;
}

// Such a ray gives every texel of a flat page the same value.
static bool coats_evenly(const painter *painter) {
    const ray *ray = &painter->task.ray;
    return !ray->locks &&
           (ray->kind == RAY_FADE ||
            (ray->kind == RAY_FILL && !painter->search.cull.targets.items[0].object->shape->has_cutouts));
}

static bool stays_flat(const painter *painter, const page *page) {
    return coats_evenly(painter) && (!page || (!page->batched && (!page->tile || page->tile->flat)));
}

static sb_result map_page(painter *painter, const shape *shape, sb_error *error) {
    gpu_meshes *meshes = &painter->meshes;
    if (meshes->page_count >= MOST_MAPPED_PAGES || meshes->cells.end * sizeof(uint32_t) > painter->store->budget / 16) {
        TRY(painter_flush(painter, error));
        gpu_meshes_forget_pages(meshes);
    }
    TRY(gpu_meshes_need_page(meshes, shape, painter->mark.page, &painter->triangles, error));
    if (!coats_evenly(painter))
        painter->mark.cells &= page_cells_showing(painter->triangles, painter->mark.triangles);
    return SB_OK;
}

sb_result painter_next_page(painter *painter, canvas **found, uint32_t *number, sb_error *error) {
    page_search *search = &painter->search;
    *found = NULL;
    if (is_level_finished(painter)) {
        painter->level = next_level(painter);
        if (!ray_has_cone(&painter->task.ray)) {
            object *const *objects = painter->scene->objects.items;
            painter->task.object = painter->level - 1;
            painter->task.ray.locks = scene_share_locks(objects[objects[painter->task.object]->lod.leader - 1],
                                                        painter->leader_locks, objects[painter->task.object]);
        }
        return begin_level(painter, false, error);
    }
    if (search->phase != SEARCH_DONE)
        return page_search_step(search) ? SB_OK : error_memory(error);
    page_mark *mark = &painter->mark;
    *mark = search->footprint.marks.items[painter->next_mark];
    const object *object = search->cull.targets.items[mark->target].object;
    const canvas *canvas =
        coats_evenly(painter) ? canvas_store_find(painter->store, object->info.index, painter->task.layer) : NULL;
    bool on_gpu = !object->removed && !stays_flat(painter, canvas ? canvas_find_page(canvas, mark->page) : NULL);
    if (on_gpu && !gpu_meshes_find(&painter->meshes, object->shape))
        return gpu_meshes_upload(&painter->meshes, object->shape, error);
    painter->next_mark++;
    if (on_gpu)
        TRY(map_page(painter, object->shape, error));
    if (object->removed || !mark->cells)
        return SB_OK;
    *number = mark->page;
    return (*found = canvas_store_need(painter->store, object, painter->task.layer)) ? SB_OK : error_memory(error);
}

static sb_result batch_target(void *user, uint32_t index, atlas_triangle *first, sb_error *error) {
    painter *painter = user;
    batch *batch = &painter->batch;
    batched_ray *batched = &painter->rays.items[index];
    if (batched->batch != batch->serial) {
        const cull_target *target = &painter->search.cull.targets.items[index];
        const gpu_mesh *mesh = gpu_meshes_find(&painter->meshes, target->object->shape);
        uint32_t vertices = mesh->vertices.address, triangles;
        unsigned variant = target->pose.bend && target->pose.bend->mirrored ? GPU_MESH_MIRRORED : 0;
        variant |= target->passes_shells && !target->enclosing_shell ? GPU_MESH_BARE_SHELLS : 0;
        TRY(gpu_meshes_triangles(&painter->meshes, target->object->shape, variant, target->pose.locks, &triangles,
                                 error));
        if (target->pose.bend)
            TRY(gpu_meshes_bend(&painter->meshes, target->object, target->pose.bend, batch->serial, &vertices, error));
        if (!array_reserve(&batch->lists.rays, 1))
            return error_memory(error);
        *batched = (batched_ray){batch->serial, (uint32_t)batch->lists.rays.count++};
        gpu_ray *made = &batch->lists.rays.items[batched->index];
        gpu_ray_make(made, &painter->setting, target);
        made->vertices = vertices;
        made->triangles = triangles;
        made->pass = painter->pass;
    }
    *first = (atlas_triangle){batch->lists.rays.items[batched->index].triangles, batched->index};
    return SB_OK;
}

static bool fits_batch(const painter *painter, int splat_size) {
    const batch *batch = &painter->batch;
    const stencil *stencil = painter->setting.stencil;
    for (size_t i = 0; i < painter->search.cull.targets.count; i++) {
        const cull_target *target = &painter->search.cull.targets.items[i];
        if (gpu_meshes_bend_clashes(&painter->meshes, target->object->info.index, target->pose.bend, batch->serial))
            return false;
    }
    return atlas_has_room(&batch->atlas, painter->search.occlusion.depth_size, splat_size) &&
           picture_cache_has_room(&batch->pictures, stencil ? stencil->picture : NULL, PICTURE_MASK, batch->serial) &&
           picture_cache_has_room(&batch->pictures, painter->task.picture, PICTURE_COLORS, batch->serial);
}

static int splat_size_for(const painter *painter) {
    if (painter->task.ray.kind != RAY_SPLAT)
        return 0;
    if (painter->search.occlusion.options.depth_size > 0)
        return MOST_SPLAT;
    return (int)glm_clamp(painter->search.window_texels * SPLAT_PIXELS_A_TEXEL, SPLAT_LEAST_PIXELS, MOST_SPLAT);
}

// A ray joins the batch only when its first page turns out to take paint.
static sb_result enter_batch(painter *painter, sb_error *error) {
    batch *batch = &painter->batch;
    ray_setting *setting = &painter->setting;
    int splat_size = splat_size_for(painter);
    if (!fits_batch(painter, splat_size))
        TRY(painter_flush(painter, error));
    if (batch_is_empty(batch))
        atlas_empty(&batch->atlas);
    uint32_t mask, colors;
    TRY(picture_cache_need(&batch->pictures, batch->gl, setting->stencil ? setting->stencil->picture : NULL,
                           PICTURE_MASK, batch->serial, &mask, error));
    TRY(picture_cache_need(&batch->pictures, batch->gl, setting->picture, PICTURE_COLORS, batch->serial, &colors,
                           error));
    if (!atlas_add_square(&batch->atlas, painter->search.occlusion.depth_size, &setting->depth_square) ||
        !atlas_add_square(&batch->atlas, splat_size, &setting->splat_square) ||
        (splat_size > 0 && !atlas_add_splat(&batch->atlas, setting->splat_square, &painter->search.splat)))
        return error_memory(error);
    painter->pass = uv_pass_of(gpu_ray_variant_of(setting), mask, colors, setting->ray->flags & RAY_ALPHA_LOCKED);
    setting->farthest = painter->search.occlusion.farthest;
    painter->depth_items = setting->depth_square.size > 0 ? 0 : painter->search.cull.items.count;
    painter->in_atlas = true;
    return SB_OK;
}

static bool has_depth_map(const painter *painter) {
    return painter->in_atlas && painter->depth_items == painter->search.cull.items.count;
}

static bool stays_bare(const painter *painter, const page *page) {
    return !page->tile && !page->batched &&
           (ray_erases(&painter->task.ray) || painter->task.ray.flags & RAY_ALPHA_LOCKED);
}

sb_result painter_prepare_page(painter *painter, const page *page, bool *ready, sb_error *error) {
    *ready = has_depth_map(painter) || stays_bare(painter, page) || stays_flat(painter, page);
    if (*ready)
        return SB_OK;
    if (batch_is_full(&painter->batch))
        TRY(painter_flush(painter, error));
    if (!painter->in_atlas)
        TRY(enter_batch(painter, error));
    TRY(depth_map_step(&painter->batch.atlas, painter->setting.depth_square, &painter->search.cull,
                       &painter->depth_items, &painter->meshes, batch_target, painter, error));
    *ready = has_depth_map(painter);
    painter->next_mark -= !*ready;
    return SB_OK;
}

// After a flush in the middle of a ray, its pictures belong to the next batch too.
static void keep_pictures(painter *painter) {
    picture_cache *pictures = &painter->batch.pictures;
    pictures->slots[PICTURE_MASK][painter->pass >> 3 & 15].batch = painter->batch.serial;
    pictures->slots[PICTURE_COLORS][painter->pass >> 7 & 15].batch = painter->batch.serial;
}

static sb_result coat(const ray *ray, page *page, sb_error *error) {
    const tile *old = page->tile;
    tile *made = tile_create_flat(old ? old->values : NULL, ray_has_finish(ray) || (old && old->has_finish));
    if (!made)
        return error_memory(error);
    gpu_ray_coat(ray, made->values);
    canvas_set_tile(page, made);
    return SB_OK;
}

sb_result painter_paint_page(painter *painter, page *page, sb_error *error) {
    const ray *ray = &painter->task.ray;
    if (stays_bare(painter, page))
        return SB_OK;
    if (stays_flat(painter, page))
        return coat(ray, page, error);
    if (batch_is_full(&painter->batch))
        TRY(painter_flush(painter, error));
    keep_pictures(painter);
    atlas_triangle batched;
    TRY(batch_target(painter, painter->mark.target, &batched, error));
    if (!batch_add(&painter->batch, page, painter->triangles, batched.ray, painter->mark.cells, ray))
        return error_memory(error);
    page->canvas->dry_at = glm_max(page->canvas->dry_at, painter->batch.lists.rays.items[batched.ray].dry_at);
    return SB_OK;
}

sb_result painter_flush(painter *painter, sb_error *error) {
    const gpu_meshes *meshes = &painter->meshes;
    painter->store->painter_bytes = texture_heap_bytes(&meshes->triangles) + texture_heap_bytes(&meshes->vertices) +
                                    texture_heap_bytes(&meshes->cells) + painter->batch.pictures.bytes;
    canvas_store_balance(painter->store);
    return batch_flush(&painter->batch, meshes, error);
}

bool painter_flush_failed(const painter *painter) {
    return painter->batch.failed;
}

uint64_t painter_waiting_cells(const painter *painter) {
    return painter->batch.lists.cells + painter->batch.atlas.work / ATLAS_WORK_A_CELL;
}

// A ray in progress loses its squares of the atlas, and makes them again.
sb_result painter_warm_up(painter *painter, sb_error *error) {
    TRY(painter_flush(painter, error));
    painter->in_atlas = false;
    sb_result result = warm_up_shaders(&painter->batch, &painter->store->memory, error);
    return error_first(result, canvas_store_show_moves(painter->store, NULL));
}

uint64_t painter_fixed_bytes(const painter *painter) {
    const batch *batch = &painter->batch;
    return (batch->atlas.texture ? ATLAS_SIZE * ATLAS_SIZE * sizeof(float) : 0) + batch->rays.bytes +
           batch->uv_pass.marks.bytes + batch->uv_pass.jobs.count * sizeof(uv_job);
}

uint64_t painter_fingerprint(void) {
    return uv_pass_fingerprint();
}

void painter_drop_object(painter *painter, uint32_t object) {
    gpu_meshes_drop_object(&painter->meshes, object);
}

void painter_drop_shape(painter *painter, uint32_t shape) {
    gpu_meshes_drop_shape(&painter->meshes, shape);
}

void painter_drop_batch(painter *painter) {
    batch_drop(&painter->batch);
    atlas_empty(&painter->batch.atlas);
    page_search_clear(&painter->search);
    painter->next_mark = 0;
}

void painter_drop_all(painter *painter) {
    painter_drop_batch(painter);
    gpu_meshes_free(&painter->meshes);
}
