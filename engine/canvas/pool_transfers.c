// Moving texels into, out of and within the pool. Transfers wait in a queue, none of which depends on another. A GPU
// runs the whole queue in one dispatch, as its driver would take far longer over a call for each.
#include "canvas/pool.h"

#include "gpu/program.h"
#include "shaders/paint/transfer.comp.h"

enum { TEXEL_BYTES = sizeof(uint16_t[4]), LEAST_FOR_A_DISPATCH = 8 };

static uint32_t pack_place(int x, int y) {
    return (uint32_t)x | (uint32_t)y << 16;
}

static void run_plainly(const pool *pool, const pool_transfer *transfer) {
    const gpu *gl = pool->gl;
    int from_x = (int)(transfer->from & 0xffff), from_y = (int)(transfer->from >> 16), side = (int)transfer->side;
    int to_x = (int)(transfer->to & 0xffff), to_y = (int)(transfer->to >> 16);
    GLuint texture = transfer->kind == TRANSFER_WETNESS ? pool->wetness : pool->texture;
    bool upload = transfer->kind == TRANSFER_UPLOAD;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
    void *offset = (void *)((size_t)(upload ? transfer->from : transfer->to) * TEXEL_BYTES);
    if (transfer->kind == TRANSFER_FILL) {
        gl->ClearTexSubImage(texture, 0, to_x, to_y, 0, side, side, 1, GL_RGBA, GL_UNSIGNED_SHORT, transfer->value);
    } else if (upload || transfer->kind == TRANSFER_DOWNLOAD) {
        gl->BindBuffer(upload ? GL_PIXEL_UNPACK_BUFFER : GL_PIXEL_PACK_BUFFER, pool->staged);
        if (upload)
            gl->TextureSubImage2D(texture, 0, to_x, to_y, side, side, GL_RGBA, GL_UNSIGNED_SHORT, offset);
        else
            gl->GetTextureSubImage(texture, 0, from_x, from_y, 0, side, side, 1, GL_RGBA, GL_UNSIGNED_SHORT,
                                   side * side * TEXEL_BYTES, offset);
        gl->BindBuffer(upload ? GL_PIXEL_UNPACK_BUFFER : GL_PIXEL_PACK_BUFFER, 0);
    } else {
        gl->CopyImageSubData(texture, GL_TEXTURE_2D, (GLint)transfer->level, from_x, from_y, 0, texture, GL_TEXTURE_2D,
                             0, to_x, to_y, 0, side, side, 1);
    }
}

static bool dispatch(pool *pool) {
    const gpu *gl = pool->gl;
    program_def def = {.name = "transfer", .compute = shader_paint_transfer_comp};
    if (!pool->transfer_program && program_build(gl, &def, &pool->transfer_program, NULL) != SB_OK)
        return false;
    if (!pool->buffer)
        gl->CreateBuffers(1, &pool->buffer);
    if (gpu_stream(gl, pool->buffer, pool->transfers, pool->transfer_count * sizeof *pool->transfers, NULL) != SB_OK)
        return false;
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT); // earlier commands may still be reading these texels
    gl->UseProgram(pool->transfer_program);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, pool->buffer);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, pool->staged ? pool->staged : pool->buffer);
    gl->BindTextureUnit(0, pool->texture);
    gl->BindImageTexture(0, pool->texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA16);
    gl->BindImageTexture(1, pool->wetness, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32F);
    gl->DispatchCompute(PAGE_SIDE / 16, PAGE_SIDE / 16, pool->transfer_count);
    gl->MemoryBarrier(GPU_TEXTURE_BARRIERS | GL_BUFFER_UPDATE_BARRIER_BIT);
    return true;
}

void pool_flush(pool *pool) {
    if (pool->transfer_count == 0)
        return;
    bool dispatched = pool->dispatches && pool->transfer_count >= LEAST_FOR_A_DISPATCH && dispatch(pool);
    for (uint32_t i = 0; i < pool->transfer_count && !dispatched; i++)
        run_plainly(pool, &pool->transfers[i]);
    pool->transfer_count = pool->staged = 0;
    pool->flushes++;
}

// Either place may be 0. A transfer that might depend on one in the queue waits for that to be flushed.
static void queue(pool *pool, pool_place from, pool_place to, GLuint staged, pool_transfer transfer) {
    pool_slot *read = pool_slot_of(pool, from), *written = pool_slot_of(pool, to);
    int part = transfer.kind == TRANSFER_WETNESS;
    uint32_t now = pool->flushes + 1;
    // The places of a coarse slot do not overlap, and each is written once while it is taken.
    if (pool->transfer_count == POOL_MOST_TRANSFERS || (staged && pool->staged && staged != pool->staged) ||
        (from && read->written_at[part] == now) ||
        (to && (written->read_at[part] == now || written->freed_at == now ||
                (written->level == 0 && written->written_at[part] == now))))
        pool_flush(pool);
    read->read_at[part] = written->written_at[part] = pool->flushes + 1;
    pool->staged = staged ? staged : pool->staged;
    pool->transfers[pool->transfer_count++] = transfer;
}

void pool_copy_wetness(pool *pool, pool_place from, pool_place to) {
    texel_rect a = pool_rect(pool, from), b = pool_rect(pool, to);
    bool wet = pool_slot_of(pool, from)->wet;
    if (pool_slot_of(pool, to)->level > 0 || (!wet && !pool_slot_of(pool, to)->wet))
        return;
    queue(pool, from, to, 0,
          (pool_transfer){TRANSFER_WETNESS,
                          PAGE_SIDE / WET_STEP,
                          0,
                          pack_place(a.x / WET_STEP, a.y / WET_STEP),
                          pack_place(b.x / WET_STEP, b.y / WET_STEP),
                          {0}});
    pool_slot_of(pool, to)->wet = wet;
}

static pool_transfer start_writing(pool *pool, pool_place place, uint32_t kind) {
    texel_rect rect = pool_rect(pool, place);
    pool_copy_wetness(pool, 0, place);
    pool_slot_of(pool, place)->written = true;
    return (pool_transfer){.kind = kind, .side = (uint32_t)rect.width, .to = pack_place(rect.x, rect.y)};
}

bool pool_fill(pool *pool, pool_place place, const uint16_t value[4]) {
    bool changes = pool_slot_of(pool, place)->written || (value[0] | value[1] | value[2] | value[3]);
    pool_transfer fill = start_writing(pool, place, TRANSFER_FILL);
    memcpy(fill.value, value, sizeof fill.value);
    if (changes)
        queue(pool, 0, place, 0, fill);
    return changes;
}

sb_result pool_copy(pool *pool, pool_place from, pool_place to, sb_error *error) {
    int level = pool_slot_of(pool, to)->level - pool_slot_of(pool, from)->level;
    if (level > 0 && pool_is_marked(pool, from))
        TRY(pool_build_mipmaps(pool, error));
    texel_rect source = pool_rect(pool, from);
    pool_transfer copy = start_writing(pool, to, TRANSFER_COPY);
    copy.level = (uint32_t)level;
    copy.from = pack_place(source.x >> level, source.y >> level);
    queue(pool, from, to, 0, copy);
    return SB_OK;
}

void pool_upload(pool *pool, pool_place place, GLuint buffer, size_t offset) {
    pool_transfer upload = start_writing(pool, place, TRANSFER_UPLOAD);
    upload.from = (uint32_t)(offset / TEXEL_BYTES);
    queue(pool, 0, place, buffer, upload);
}

void pool_download(pool *pool, pool_place place, GLuint buffer, size_t offset) {
    texel_rect rect = pool_rect(pool, place);
    queue(pool, place, 0, buffer,
          (pool_transfer){
              TRANSFER_DOWNLOAD, PAGE_SIDE, 0, pack_place(rect.x, rect.y), (uint32_t)(offset / TEXEL_BYTES), {0}});
}
