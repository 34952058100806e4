// Asking the processor for memory before it is read. Many such requests overlap, where reads that each lead to the
// next would wait in turn.
#pragma once

#include <stddef.h>

// It changes no result, so the memory need not hold anything yet.
static inline void prefetch(const void *start, size_t size) {
    enum { CACHE_LINE = 64 };
    for (size_t offset = 0; offset < size - 1; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
    __builtin_prefetch((const char *)start + size - 1);
    __asm__ volatile(""); // or GCC takes a function that only prefetches for one with no effect, and drops its calls
}
