#include "render/bins.h"

enum { MOST_TILES = 2048, GROUP_SIZE = 8 }; // bin.comp has the second too

static int tiles_in(int pixels, int shift) {
    return ((pixels - 1) >> shift) + 1;
}

void bins_choose_tiles(rig *rig, int width, int height) {
    // Finer tiles pay only where they are few: each of them tries every ray.
    rig->tile_shift = width * height <= 160 * 90 ? 2 : 3;
    while (tiles_in(width, rig->tile_shift) * tiles_in(height, rig->tile_shift) > MOST_TILES)
        rig->tile_shift++;
    rig->tiles_across = tiles_in(width, rig->tile_shift);
}

sb_result bins_fill(GLuint *buffer, rig *rig, const camera *camera, GLuint depth, sb_error *error) {
    const gpu *gl = rig->gl;
    if (!*buffer)
        *buffer = gpu_buffer(gl, NULL, sizeof(int32_t) * MOST_TILES * (SB_LIVE_RAYS + 1), GL_DYNAMIC_COPY);
    if (!*buffer)
        return error_memory(error);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, STORAGE_BINS, *buffer);
    rig_bind(rig, 0, depth);
    int tiles = rig->tiles_across * tiles_in(camera->height, rig->tile_shift);
    if (programs_use(&rig->programs, gl, PROGRAM_BIN, 0))
        gl->DispatchCompute((GLuint)(tiles + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1);
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    return SB_OK;
}
