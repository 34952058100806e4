// A growing array of integer texels on the GPU, from which blocks are allocated. It is a 2D texture, because OpenGL 4.5
// guarantees only 16 MB for a storage buffer and 65,536 texels for a buffer texture.
#pragma once

#include "base/array.h"
#include "gpu/gpu.h"

typedef struct heap_block {
    uint32_t address, size; // in texels; a size of 0 is no block
} heap_block;

// A zeroed one with `words` set is empty.
typedef struct texture_heap {
    int words; // of 32 bits in a texel: 1 or 4
    GLuint texture;
    int rows;
    uint32_t end;           // no block lies beyond it
    ARRAY(heap_block) gaps; // free blocks before the end, in the order of their addresses
} texture_heap;

// Makes the texture hold at least this many texels, keeping those before `end`. False when out of memory.
bool texture_heap_reserve(texture_heap *heap, const gpu *gl, uint64_t texels);
// False when out of memory.
bool texture_heap_allocate(texture_heap *heap, const gpu *gl, uint64_t size, heap_block *block);
// Zeroes the block. It makes no GL call.
void texture_heap_release(texture_heap *heap, heap_block *block);
// False when out of memory.
bool texture_heap_write(const texture_heap *heap, const gpu *gl, heap_block to, const void *texels);
uint64_t texture_heap_bytes(const texture_heap *heap);
// The heap is empty afterwards, and can be used again.
void texture_heap_free(texture_heap *heap, const gpu *gl);
