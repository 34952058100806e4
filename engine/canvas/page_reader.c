#include "canvas/page_reader.h"

#include "base/memory.h"

#include <string.h>

enum { PAGE_BYTES = READBACK_PAGE_VALUES * sizeof(uint16_t), PAGES_AT_ONCE = 256 };

bool readback_begin(readback *readback, const gpu *gl, size_t pages) {
    readback->count = 0;
    if (pages <= readback->capacity)
        return true;
    gl->DeleteBuffers(1, &readback->buffer);
    readback->buffer = gpu_buffer(gl, NULL, pages * PAGE_BYTES, GL_STREAM_READ);
    readback->capacity = readback->buffer ? pages : 0;
    return readback->buffer != 0;
}

void readback_add(readback *readback, const gpu *gl, page_slot slot, page_channel channel) {
    texel_rect rect = page_slot_rect(slot);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, readback->buffer);
    gl->PixelStorei(GL_PACK_ROW_LENGTH, PAGE_SIDE);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer
    void *offset = (void *)(readback->count++ * PAGE_BYTES);
    gl->GetTextureSubImage(slot.bank->textures[channel], 0, rect.x, rect.y, 0, rect.width, rect.height, 1, GL_RGBA,
                           GL_UNSIGNED_SHORT, PAGE_BYTES, offset);
    gl->PixelStorei(GL_PACK_ROW_LENGTH, 0);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void readback_fence(readback *readback, const gpu *gl) {
    gl->DeleteSync(readback->fence);
    readback->fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

bool readback_is_ready(const readback *readback, const gpu *gl) {
    return !readback->fence || gl->ClientWaitSync(readback->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) != GL_TIMEOUT_EXPIRED;
}

const uint16_t *readback_map(const readback *readback, const gpu *gl) {
    return gl->MapNamedBufferRange(readback->buffer, 0, (GLsizeiptr)(readback->count * PAGE_BYTES), GL_MAP_READ_BIT);
}

void readback_unmap(const readback *readback, const gpu *gl) {
    gl->UnmapNamedBuffer(readback->buffer);
}

void readback_free(readback *readback, const gpu *gl) {
    gl->DeleteBuffers(1, &readback->buffer);
    gl->DeleteSync(readback->fence);
    *readback = (struct readback){0};
}

static int least(int a, int b) {
    return a < b ? a : b;
}

static int most(int a, int b) {
    return a > b ? a : b;
}

typedef struct rect_copy {
    int level;
    texel_rect rect;
    uint16_t *texels;
} rect_copy;

static void average(const uint16_t *page, texel_rect area, uint16_t *mean) {
    uint32_t sums[4] = {0}, count = (uint32_t)(area.width * area.height);
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            for (int c = 0; c < 4; c++)
                sums[c] += page[4 * (y * PAGE_SIDE + x) + c];
    for (int c = 0; c < 4; c++)
        mean[c] = (uint16_t)((sums[c] + count / 2) / count);
}

static void copy_page(const rect_copy *copy, const page *page, const uint16_t *texels) {
    texel_rect own = canvas_page_rect(page->canvas, page->number), to = copy->rect;
    int level = copy->level, step = 1 << level;
    int left = most(own.x >> level, to.x), right = least((own.x + own.width + step - 1) >> level, to.x + to.width);
    int bottom = least((own.y + own.height + step - 1) >> level, to.y + to.height);
    for (int y = most(own.y >> level, to.y); y < bottom; y++) {
        uint16_t *row = copy->texels + 4 * ((size_t)(y - to.y) * (size_t)to.width + (size_t)(left - to.x));
        if (level == 0)
            memcpy(row, texels + 4 * ((y - own.y) * PAGE_SIDE + left - own.x),
                   (size_t)(right - left) * 4 * sizeof *row);
        for (int x = left; x < right && level > 0; x++, row += 4) {
            texel_rect area = {x * step - own.x, y * step - own.y, 0, 0};
            area.width = least(step, own.width - area.x);
            area.height = least(step, own.height - area.y);
            average(texels, area, row);
        }
    }
}

static bool copy_pages(const rect_copy *copy, page *const *pages, size_t count, page_channel channel) {
    const gpu *gl = pages[0]->canvas->memory->pool.gl;
    readback readback = {0};
    bool room = readback_begin(&readback, gl, count);
    for (size_t i = 0; i < count && room; i++)
        readback_add(&readback, gl, pages[i]->slot, channel);
    const uint16_t *texels = room ? readback_map(&readback, gl) : NULL;
    for (size_t i = 0; i < count && texels; i++)
        copy_page(copy, pages[i], texels + i * READBACK_PAGE_VALUES);
    readback_free(&readback, gl);
    return texels;
}

sb_result readback_rect(const canvas *canvas, page_channel channel, int level, texel_rect rect, uint16_t *texels,
                        sb_error *error) {
    memset(texels, 0, (size_t)rect.width * (size_t)rect.height * 4 * sizeof *texels);
    if (!canvas || !canvas->bank)
        return SB_OK;
    ARRAY(page *) pages = {0};
    int side = PAGE_SIDE >> level;
    bool room = true;
    for (int y = rect.y / side; y <= (rect.y + rect.height - 1) / side && y < canvas->pages_y; y++)
        for (int x = rect.x / side; x <= (rect.x + rect.width - 1) / side && x < canvas->pages_x && room; x++) {
            page *page = canvas_find_page(canvas, (uint32_t)(y * canvas->pages_x + x));
            if (page && page->slot.bank && (channel == CHANNEL_PAINT || page->has_finish))
                room = array_push(&pages, page);
        }
    rect_copy copy = {level, rect, texels};
    for (size_t first = 0; first < pages.count && room; first += PAGES_AT_ONCE)
        room =
            copy_pages(&copy, pages.items + first, (size_t)least((int)(pages.count - first), PAGES_AT_ONCE), channel);
    memory_free(pages.items);
    return room ? SB_OK
                : error_set(error, SB_ERROR_MEMORY, "%s: out of memory while reading its paint",
                            canvas->object->info.name);
}
