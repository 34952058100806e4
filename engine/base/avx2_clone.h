// A static function that is marked AVX2_CLONE is compiled twice, with all that it calls inlined, and the loader picks
// the copy that the processor can run. Neither copy fuses or reorders floating-point operations, so both give the same
// bits.
#pragma once

#include <limits.h> // for __GLIBC__

// The sanitizers start after the loader has to choose.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) &&              \
    !defined(__SANITIZE_THREAD__)
#define AVX2_CLONE __attribute__((target_clones("avx2", "default"), flatten))
#else
#define AVX2_CLONE
#endif
