#include "paint/batch.h"

#include <stdlib.h>

// Bounds the time that one flush takes.
enum { MOST_MARKS = 10000 };

// A software renderer compiles a shader again for each way of sampling, so both masks are always there.
static sb_result prepare_masks(batch *batch, sb_error *error) {
    const gpu *gl = batch->gl;
    if (!batch->splat_mask)
        batch->splat_mask = gpu_texture(gl, GL_R8, SPLAT_SIZE, SPLAT_SIZE, 1);
    if (!batch->stencil_mask)
        batch->stencil_mask = stencil_upload_mask(gl, (const uint8_t[9]){0}, 3, 3);
    if (!batch->splat_mask || !batch->stencil_mask)
        return error_set(error, SB_ERROR_MEMORY, "out of GPU memory for painting");
    return SB_OK;
}

sb_result batch_open_ray(batch *batch, const ray *ray, const stencil *stencil, int depth_size, sb_error *error) {
    bool new_stencil = stencil->picture && stencil->picture->hash != batch->stencil_hash;
    bool splat = ray->op == SB_OP_SPLAT;
    if (batch->rays == UV_PASS_MOST_RAYS || batch->marks >= MOST_MARKS || new_stencil || (splat && batch->has_splat) ||
        (depth_size > 0 && !depth_has_room(&batch->depth, depth_size)))
        TRY(batch_flush(batch, error));
    batch->rays++;
    TRY(prepare_masks(batch, error));
    if (new_stencil) {
        GLuint mask;
        TRY(stencil_make_mask(batch->gl, stencil->picture, &mask, error));
        gpu_drop_texture(batch->gl, &batch->stencil_mask);
        batch->stencil_mask = mask;
        batch->stencil_hash = stencil->picture->hash;
    }
    if (splat) {
        splat_draw(ray->seed, batch->splat);
        batch->gl->TextureSubImage2D(batch->splat_mask, 0, 0, 0, SPLAT_SIZE, SPLAT_SIZE, GL_RED, GL_UNSIGNED_BYTE,
                                     batch->splat);
        batch->has_splat = true;
    }
    return SB_OK;
}

bool batch_add(batch *batch, canvas *canvas, const gpu_ray *gpu_ray, const cell_list *cells) {
    if (!canvas->batched) {
        if (batch->uv_pass_count == batch->coats.count && !array_push(&batch->coats, (coat){0}))
            return false;
        batch->coats.items[batch->uv_pass_count].canvas = canvas;
        canvas->batched = ++batch->uv_pass_count;
    }
    coat *coat = &batch->coats.items[canvas->batched - 1];
    if (!array_reserve(&coat->marks, cells->count) || !array_reserve(&coat->shots, 1))
        return false;
    for (size_t i = 0; i < cells->count; i++)
        coat->marks.items[coat->marks.count++] = uv_pass_mark(coat, cells->items[i]);
    coat->shots.items[coat->shots.count++] = *gpu_ray;
    batch->marks += cells->count;
    return true;
}

sb_result batch_flush(batch *batch, sb_error *error) {
    sb_result result = batch->rays > 0 ? depth_draw(&batch->depth, batch->gl, error) : SB_OK;
    uv_pass_inputs inputs = {batch->depth.texture, batch->stencil_mask, batch->splat_mask};
    for (size_t i = 0; i < batch->uv_pass_count; i++) {
        coat *coat = &batch->coats.items[i];
        if (result == SB_OK && coat->shots.count > 0)
            result = uv_pass_lay(&batch->uv_pass, coat, inputs, error);
        coat->canvas->batched = coat->shots.count = coat->marks.count = 0;
    }
    batch->uv_pass_count = batch->rays = batch->marks = 0;
    batch->has_splat = false;
    return result;
}

void batch_free(batch *batch) {
    for (size_t i = 0; i < batch->coats.count; i++) {
        free(batch->coats.items[i].shots.items);
        free(batch->coats.items[i].marks.items);
    }
    free(batch->coats.items);
    depth_free(&batch->depth, batch->gl);
    uv_pass_free(&batch->uv_pass, batch->gl);
    gpu_drop_texture(batch->gl, &batch->stencil_mask);
    gpu_drop_texture(batch->gl, &batch->splat_mask);
}
