#include "render/ray_bins.h"

// With this many tiles, the bins fit in a storage block of 16 MB.
enum { MAX_TILES = 2047, GROUP_SIZE = 8 }; // GROUP_SIZE is ray_bins.comp's local size

static int tiles_in(int pixels, int shift) {
    return ((pixels - 1) >> shift) + 1;
}

void ray_bins_choose_tiles(render_context *context, int width, int height) {
    // Each tile tests every ray, so the finest tiles are used only for small pictures.
    context->tile_shift = width * height <= 160 * 90 ? 2 : 3;
    while (tiles_in(width, context->tile_shift) * tiles_in(height, context->tile_shift) > MAX_TILES)
        context->tile_shift++;
    context->tiles_across = tiles_in(width, context->tile_shift);
}

sb_result ray_bins_fill(GLuint *buffer, render_context *context, const camera *camera, GLuint depth, sb_error *error) {
    const gpu *gl = context->gl;
    if (!*buffer)
        *buffer = gpu_buffer(gl, NULL, sizeof(int32_t) * MAX_TILES * (SB_LIVE_RAYS + 1), GL_DYNAMIC_COPY);
    if (!*buffer)
        return error_memory(error);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, STORAGE_BINS, *buffer);
    render_context_bind(context, 0, depth);
    int tiles = context->tiles_across * tiles_in(camera->height, context->tile_shift);
    if (programs_use(&context->programs, gl, PROGRAM_RAY_BINS, 0))
        gl->DispatchCompute((GLuint)(tiles + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1);
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    return SB_OK;
}
