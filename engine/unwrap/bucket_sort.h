// Orders things by size in linear time. Sizes within a few percent count as equal and keep their order, so the rounding
// that tells a model's equal parts apart, differently at each scale, seldom changes the result.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Writes the numbers from 0 up to `count` into `order`, largest size first. No size is negative. False when out of
// memory.
bool bucket_sort_descending(const float *sizes, uint32_t count, uint32_t *order);
