#include "gpu/texture_heap.h"

#include "base/memory.h"
#include "shaders/paint/constants.glsl"

#include <string.h>

enum { ROW = 1 << HEAP_ROW_BITS, MOST_ROWS = 16383 };

// The number of rows is odd, since llvmpipe compiles a shader again when a side becomes a power of two.
bool texture_heap_reserve(texture_heap *heap, const gpu *gl, uint64_t texels) {
    uint64_t needed = (texels + ROW - 1) / ROW, rows = (uint64_t)heap->rows * 3 / 2;
    if (heap->texture && needed <= (uint64_t)heap->rows)
        return true;
    if (needed > MOST_ROWS)
        return false;
    rows = rows > needed ? rows : needed;
    rows = rows > MOST_ROWS ? MOST_ROWS : rows < 3 ? 3 : rows | 1;
    GLuint grown = gpu_texture(gl, heap->words == 4 ? GL_RGBA32UI : GL_R32UI, ROW, (int)rows, 1);
    if (!grown)
        return false;
    gl->TextureParameteri(grown, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TextureParameteri(grown, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (heap->end > 0)
        gl->CopyImageSubData(heap->texture, GL_TEXTURE_2D, 0, 0, 0, 0, grown, GL_TEXTURE_2D, 0, 0, 0, 0, ROW,
                             (GLsizei)((heap->end + ROW - 1) / ROW), 1);
    gpu_drop_texture(gl, &heap->texture);
    heap->texture = grown;
    heap->rows = (int)rows;
    return true;
}

static void remove_gap(texture_heap *heap, size_t index) {
    heap_block *gap = &heap->gaps.items[index];
    memmove(gap, gap + 1, (--heap->gaps.count - index) * sizeof *gap);
}

bool texture_heap_allocate(texture_heap *heap, const gpu *gl, uint64_t size, heap_block *block) {
    for (size_t i = heap->gaps.count; i-- > 0;) {
        heap_block *gap = &heap->gaps.items[i];
        if (gap->size < size)
            continue;
        gap->size -= (uint32_t)size;
        *block = (heap_block){gap->address + gap->size, (uint32_t)size};
        if (gap->size == 0)
            remove_gap(heap, i);
        return true;
    }
    if (!texture_heap_reserve(heap, gl, heap->end + size))
        return false;
    *block = (heap_block){heap->end, (uint32_t)size};
    heap->end += block->size;
    return true;
}

// If there is no memory to list the gap, it stays unused until the heap is freed.
void texture_heap_release(texture_heap *heap, heap_block *block) {
    heap_block freed = *block;
    *block = (heap_block){0};
    if (freed.size == 0 || !array_reserve(&heap->gaps, 1))
        return;
    heap_block *gaps = heap->gaps.items;
    size_t at = heap->gaps.count;
    while (at > 0 && gaps[at - 1].address > freed.address)
        at--;
    if (at < heap->gaps.count && gaps[at].address == freed.address + freed.size) {
        freed.size += gaps[at].size;
        remove_gap(heap, at);
    }
    if (at > 0 && gaps[at - 1].address + gaps[at - 1].size == freed.address) {
        freed = (heap_block){gaps[at - 1].address, gaps[at - 1].size + freed.size};
        remove_gap(heap, --at);
    }
    if (freed.address + freed.size == heap->end) {
        heap->end = freed.address;
        return;
    }
    memmove(gaps + at + 1, gaps + at, (heap->gaps.count++ - at) * sizeof *gaps);
    gaps[at] = freed;
}

bool texture_heap_write(const texture_heap *heap, const gpu *gl, heap_block to, const void *texels) {
    size_t texel_bytes = (size_t)heap->words * sizeof(uint32_t), offset = 0;
    GLuint buffer = gpu_stage(gl, texels, to.size * texel_bytes);
    if (!buffer)
        return false;
    while (to.size > 0) {
        uint32_t x = to.address % ROW, width = to.size < ROW - x ? to.size : ROW - x;
        uint32_t height = width == ROW ? to.size / ROW : 1;
        gl->TextureSubImage2D(heap->texture, 0, (GLint)x, (GLint)(to.address / ROW), (GLsizei)width, (GLsizei)height,
                              heap->words == 4 ? GL_RGBA_INTEGER : GL_RED_INTEGER, GL_UNSIGNED_INT,
                              (void *)offset); // NOLINT(performance-no-int-to-ptr): GL takes an offset as a pointer
        offset += (size_t)width * height * texel_bytes;
        to = (heap_block){to.address + width * height, to.size - width * height};
    }
    gl->DeleteBuffers(1, &buffer);
    return true;
}

uint64_t texture_heap_bytes(const texture_heap *heap) {
    return (uint64_t)heap->rows * ROW * (uint64_t)heap->words * sizeof(uint32_t);
}

void texture_heap_free(texture_heap *heap, const gpu *gl) {
    gpu_drop_texture(gl, &heap->texture);
    memory_free(heap->gaps.items);
    *heap = (texture_heap){.words = heap->words};
}
