// Reading the records that engine/paint/ keeps in texture heaps.
#include "paint/constants.glsl"

layout(binding = 1) uniform usampler2D triangle_heap;
layout(binding = 2) uniform usampler2D vertex_heap;

uvec4 heap_read(usampler2D heap, uint address) {
    return texelFetch(heap, ivec2(address & ((1u << HEAP_ROW_BITS) - 1u), address >> HEAP_ROW_BITS), 0);
}
