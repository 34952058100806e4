#include "paint/batch.h"

#include "base/memory.h"

#include <string.h>

// These bound the time that one flush takes. A cell is read and written once a batch, so larger batches are cheaper.
enum { MOST_RAYS = 4096, MOST_CELLS = 250000 };
_Static_assert((MOST_CELLS + PAGE_CELLS) * sizeof(uv_job[2]) <= 1 << 24,
               "a job for each cell's paint and finish must fit the 16 MB that OpenGL guarantees");
enum { TRIANGLE_UNIT = 1, VERTEX_UNIT = 2, RAY_UNIT = 6, CELL_UNIT = 7 };

void batch_start(batch *batch, const gpu *gl) {
    *batch = (struct batch){.gl = gl, .serial = 1, .ray_heap.words = 4, .uv_pass.mark_heap.words = 1};
}

void batch_free(batch *batch) {
    atlas_free(&batch->atlas, batch->gl);
    picture_cache_free(&batch->pictures, batch->gl);
    texture_heap_free(&batch->ray_heap, batch->gl);
    uv_pass_free(&batch->uv_pass, batch->gl);
    memory_free(batch->lists.rays.items);
    memory_free(batch->lists.pages.items);
    memory_free(batch->lists.marks.items);
}

bool batch_is_empty(const batch *batch) {
    return batch->lists.rays.count == 0 && batch->atlas.work == 0;
}

bool batch_is_full(const batch *batch) {
    return batch->lists.rays.count >= MOST_RAYS || batch->lists.cells >= MOST_CELLS;
}

bool batch_add(batch *batch, page *page, const page_triangles *triangles, uint32_t ray, uint16_t cells) {
    batch_lists *lists = &batch->lists;
    if (!array_reserve(&lists->marks, 1) || !array_reserve(&lists->pages, 1))
        return false;
    if (!page->batched) {
        batch_page *added = &lists->pages.items[lists->pages.count++];
        added->page = page;
        added->mark_count = 0;
        memcpy(added->cells, triangles->cells, sizeof added->cells);
        page->batched = (uint32_t)lists->pages.count;
    }
    lists->pages.items[page->batched - 1].mark_count++;
    lists->marks.items[lists->marks.count++] = (batch_mark){page->batched - 1, ray, cells};
    lists->cells += (size_t)__builtin_popcount(cells);
    return true;
}

static sb_result run(batch *batch, const gpu_meshes *meshes, sb_error *error) {
    const gpu *gl = batch->gl;
    uint32_t ray_texels = (uint32_t)batch->lists.rays.count * GPU_RAY_TEXELS;
    if (!texture_heap_stream(&batch->ray_heap, gl, batch->lists.rays.items, ray_texels))
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for painting");
    gl->BindTextureUnit(TRIANGLE_UNIT, meshes->triangles.texture);
    gl->BindTextureUnit(VERTEX_UNIT, meshes->vertices.texture);
    gl->BindTextureUnit(RAY_UNIT, batch->ray_heap.texture);
    gl->BindTextureUnit(CELL_UNIT, meshes->cells.texture);
    TRY(atlas_draw(&batch->atlas, gl, error));
    return batch->lists.marks.count == 0 ? SB_OK
                                         : uv_pass_run(&batch->uv_pass, gl, &batch->lists, &batch->pictures, error);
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
    // The mipmaps may have been built since the failure, without this paint.
    for (size_t i = 0; batch->failed && i < batch->lists.pages.count; i++)
        canvas_touch(batch->lists.pages.items[i].page);
    sb_result result = run(batch, meshes, error);
    batch->failed = result != SB_OK;
    if (result == SB_OK)
        batch_drop(batch);
    return result;
}
