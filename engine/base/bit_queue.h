// A set of small numbers that gives them back lowest first. A zeroed one is empty; free `words.items` when done.
#pragma once

#include "base/array.h"

#include <stdint.h>

typedef struct bit_queue {
    ARRAY(uint64_t) words;
    size_t count;
    size_t first_word; // none before it has a bit set
} bit_queue;

// Makes room for the numbers below `end`. False when out of memory.
static inline bool bit_queue_reserve(bit_queue *queue, size_t end) {
    while (queue->words.count * 64 < end)
        if (!array_push(&queue->words, 0))
            return false;
    return true;
}

static inline bool bit_queue_has(const bit_queue *queue, size_t number) {
    return number / 64 < queue->words.count && queue->words.items[number / 64] >> number % 64 & 1;
}

// There is room for it.
static inline void bit_queue_add(bit_queue *queue, size_t number) {
    if (queue->count == 0 || number / 64 < queue->first_word)
        queue->first_word = number / 64;
    queue->count += !bit_queue_has(queue, number);
    queue->words.items[number / 64] |= (uint64_t)1 << number % 64;
}

static inline void bit_queue_remove(bit_queue *queue, size_t number) {
    if (!bit_queue_has(queue, number))
        return;
    queue->words.items[number / 64] &= ~((uint64_t)1 << number % 64);
    queue->count--;
}

// It is not empty.
static inline size_t bit_queue_take(bit_queue *queue) {
    while (queue->words.items[queue->first_word] == 0)
        queue->first_word++;
    uint64_t *word = &queue->words.items[queue->first_word];
    size_t number = queue->first_word * 64 + (size_t)__builtin_ctzll(*word);
    *word &= *word - 1;
    queue->count--;
    return number;
}

static inline void bit_queue_clear(bit_queue *queue) {
    queue->words.count = queue->count = 0;
}
