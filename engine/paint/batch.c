#include "paint/batch.h"

#include "base/memory.h"
#include "base/prefetch.h"

#include <string.h>

// These bound the time that one flush takes, to about a sixth of a second on a slow GPU. A cell is read and written
// once a batch, so larger batches are cheaper.
enum { MOST_RAYS = 4096, MOST_CELLS = 250000 };
_Static_assert((MOST_CELLS + PAGE_CELLS) * sizeof(uv_job[2]) <= 1 << 24,
               "a job for each cell's paint and finish must fit the 16 MB that OpenGL guarantees");
enum { TRIANGLE_UNIT = 1, VERTEX_UNIT = 2, RAY_UNIT = 6, CELL_UNIT = 7, RAY_IMAGE_UNIT = 3 };

// A full batch takes half of a buffer texture at most, so that its last addition fits too.
void batch_start(batch *batch, tiles *tiles) {
    size_t texels = buffer_texture_limit(tiles->pool.gl) / 2;
    *batch = (struct batch){.gl = tiles->pool.gl,
                            .tiles = tiles,
                            .serial = 1,
                            .most_rays = texels / GPU_RAY_TEXELS < MOST_RAYS ? texels / GPU_RAY_TEXELS : MOST_RAYS,
                            .most_cells = texels < MOST_CELLS ? texels : MOST_CELLS,
                            .rays.words = 4,
                            .uv_pass = {.software = gpu_is_software(tiles->pool.gl), .marks.words = 1}};
}

void batch_free(batch *batch) {
    atlas_free(&batch->atlas, batch->gl);
    picture_cache_free(&batch->pictures, batch->gl);
    buffer_texture_free(&batch->rays, batch->gl);
    uv_pass_free(&batch->uv_pass, batch->gl);
    memory_free(batch->group.items);
    memory_free(batch->requests.items);
    memory_free(batch->lists.rays.items);
    memory_free(batch->lists.pages.items);
    memory_free(batch->lists.marks.items);
}

bool batch_is_empty(const batch *batch) {
    return batch->lists.rays.count == 0 && batch->atlas.work == 0;
}

bool batch_is_full(const batch *batch) {
    return batch->lists.rays.count >= batch->most_rays || batch->lists.cells >= batch->most_cells;
}

bool batch_add(batch *batch, page *page, const page_triangles *triangles, uint32_t number, uint16_t cells,
               const ray *ray) {
    batch_lists *lists = &batch->lists;
    if (!array_reserve(&lists->marks, 1) || !array_reserve(&lists->pages, 1))
        return false;
    if (!page->batched) {
        batch_page *added = &lists->pages.items[lists->pages.count++];
        *added = (batch_page){.page = page};
        memcpy(added->cells, triangles->cells, sizeof added->cells);
        page->batched = (uint32_t)lists->pages.count;
    }
    batch_page *batched = &lists->pages.items[page->batched - 1];
    batched->mark_count++;
    batched->reached |= cells;
    batched->finish |= ray_has_finish(ray);
    batched->erased |= ray_erases(ray) || ray->kind == RAY_PICTURE;
    lists->marks.items[lists->marks.count++] = (batch_mark){page->batched - 1, number, cells};
    lists->cells += (size_t)__builtin_popcount(cells);
    return true;
}

static sb_result paint_group(batch *batch, sb_error *error) {
    tiles *tiles = batch->tiles;
    tiles_unpin(tiles);
    TRY(tiles_make_writable(tiles, batch->requests.items, batch->requests.count, error));
    TRY(uv_pass_run(&batch->uv_pass, &tiles->pool, &batch->lists, batch->group.items, batch->group.count,
                    &batch->pictures, error));
    for (size_t i = 0; i < batch->group.count; i++) {
        batch_page *batched = batch->group.items[i];
        tile *tile = batched->page->tile;
        for (page_channel channel = 0; channel <= (page_channel)tile->has_finish; channel++) {
            pool_slot_of(&tiles->pool, tile->places[channel])->wet = true;
            if (batched->page->canvas->drawn)
                pool_mark_painted(&tiles->pool, tile->places[channel], batched->reached);
        }
        if (batched->erased)
            tile_mark_erased(tiles, tile);
        canvas_touch(batched->page);
        batched->reached = 0;
    }
    return SB_OK;
}

static void prefetch_pages(const batch_page *now, const batch_page *end) {
    if (end - now <= 16)
        return;
    prefetch(now[16].page, sizeof(page));
    if (now[8].page->tile)
        prefetch(now[8].page->tile, sizeof(tile));
}

// A batch may reach more pages than the pool holds. Those that are in the pool then go first, so that each of the
// others is loaded once, and none is evicted before its turn.
static sb_result paint_pages(batch *batch, sb_error *error) {
    batch_lists *lists = &batch->lists;
    uint32_t most = tiles_most_pinned(batch->tiles), channels = 0;
    batch->group.count = batch->requests.count = 0;
    if (!array_reserve(&batch->group, lists->pages.count) || !array_reserve(&batch->requests, lists->pages.count) ||
        !uv_pass_sort_marks(&batch->uv_pass, lists))
        return error_memory(error);
    for (batch_page *batched = lists->pages.items; batched < lists->pages.items + lists->pages.count; batched++) {
        prefetch_pages(batched, lists->pages.items + lists->pages.count);
        const tile *tile = batched->page->tile;
        batched->resident = tile && tile->level == 0;
        batched->finish |= tile && tile->has_finish;
    }
    for (size_t i = 0; i < 2 * lists->pages.count; i++) {
        bool first_round = i < lists->pages.count;
        batch_page *batched = &lists->pages.items[first_round ? i : i - lists->pages.count];
        if (!batched->reached || batched->resident != first_round)
            continue;
        batch->group.items[batch->group.count++] = batched;
        batch->requests.items[batch->requests.count++] = (page_request){batched->page, batched->finish};
        if ((channels += 1u + batched->finish) < most)
            continue;
        TRY(paint_group(batch, error));
        batch->group.count = batch->requests.count = channels = 0;
    }
    return batch->group.count > 0 ? paint_group(batch, error) : SB_OK;
}

static sb_result run(batch *batch, const gpu_meshes *meshes, sb_error *error) {
    const gpu *gl = batch->gl;
    size_t ray_texels = batch->lists.rays.count * GPU_RAY_TEXELS;
    TRY(buffer_texture_stream(&batch->rays, gl, RAY_UNIT, batch->lists.rays.items, ray_texels, error));
    buffer_texture_bind_image(&batch->rays, gl, RAY_IMAGE_UNIT);
    gl->BindTextureUnit(TRIANGLE_UNIT, meshes->triangles.texture);
    gl->BindTextureUnit(VERTEX_UNIT, meshes->vertices.texture);
    gl->BindTextureUnit(CELL_UNIT, meshes->cells.texture);
    TRY(atlas_draw(&batch->atlas, gl, error));
    return paint_pages(batch, error);
}

void batch_drop(batch *batch) {
    batch_lists *lists = &batch->lists;
    for (size_t i = 0; i < lists->pages.count; i++)
        lists->pages.items[i].page->batched = 0;
    lists->rays.count = lists->pages.count = lists->marks.count = lists->cells = 0;
    batch->serial++;
    batch->failed = false;
}

sb_result batch_flush(batch *batch, const gpu_meshes *meshes, sb_error *error) {
    if (batch_is_empty(batch))
        return SB_OK;
    sb_result result = run(batch, meshes, error);
    batch->failed = result != SB_OK;
    if (result == SB_OK)
        batch_drop(batch);
    return result;
}
