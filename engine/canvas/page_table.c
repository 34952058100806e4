#include "canvas/page_table.h"

#include "base/memory.h"

enum { RESIDENT = 1 << 16, LIMITS_SHIFT = 20 };

// A table has at least 3 × 3 entries and odd sides, as llvmpipe compiles a shader again for a power of two.
static int table_side(int pages) {
    return pages < 3 ? 3 : pages | 1;
}

bool page_table_create(canvas *canvas) {
    const gpu *gl = canvas->memory->pool.gl;
    const uint16_t *limits = canvas->object->shape->mip_limits;
    int width = table_side(canvas->pages_x), height = table_side(canvas->pages_y);
    uint32_t *entries = memory_calloc((size_t)width * (size_t)height, sizeof *entries);
    if (entries && (canvas->table = gpu_texture(gl, GL_R32UI, width, height, 1))) {
        for (int y = 0; y < canvas->pages_y; y++)
            for (int x = 0; x < canvas->pages_x; x++)
                entries[y * width + x] = (uint32_t)*limits++ << LIMITS_SHIFT;
        gl->TextureParameteri(canvas->table, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl->TextureParameteri(canvas->table, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        gl->TextureSubImage2D(canvas->table, 0, 0, 0, width, height, GL_RED_INTEGER, GL_UNSIGNED_INT, entries);
    }
    memory_free(entries);
    return canvas->table != 0;
}

void page_table_write(const page *page) {
    const canvas *canvas = page->canvas;
    uint32_t entry = (uint32_t)canvas->object->shape->mip_limits[page->number] << LIMITS_SHIFT;
    entry |= page->slot.bank ? page->slot.number | (uint32_t)RESIDENT : 0;
    canvas->memory->pool.gl->TextureSubImage2D(canvas->table, 0, (int)page->number % canvas->pages_x,
                                               (int)page->number / canvas->pages_x, 1, 1, GL_RED_INTEGER,
                                               GL_UNSIGNED_INT, &entry);
}
