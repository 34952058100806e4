#include "unwrap/bucket_sort.h"

#include "base/memory.h"

#include <string.h>

// A size's bucket is its exponent and the first five bits of its fraction. The factor keeps round numbers away from the
// borders between buckets.
static uint32_t class_of(float size) {
    float moved = size * 1.0137f;
    uint32_t bits;
    memcpy(&bits, &moved, sizeof bits);
    return (bits & 0x7fffffffu) >> 18;
}

bool bucket_sort_descending(const float *sizes, uint32_t count, uint32_t *order) {
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t class = class_of(sizes[i]);
        lowest = class < lowest ? class : lowest;
        highest = class > highest ? class : highest;
    }
    uint32_t classes = count ? highest - lowest + 1 : 0, *starts = memory_calloc(classes + 1, sizeof *starts);
    if (!starts)
        return false;
    for (uint32_t i = 0; i < count; i++)
        starts[highest - class_of(sizes[i]) + 1]++;
    for (uint32_t i = 0; i < classes; i++)
        starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < count; i++)
        order[starts[highest - class_of(sizes[i])]++] = i;
    memory_free(starts);
    return true;
}
