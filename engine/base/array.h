// Growable arrays whose growth can fail. One that is all zero is empty; free `items` when done.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        size_t count, capacity;                                                                                        \
    }

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof *(fixed))

// Makes room for `more` items after `count`. False when out of memory, with the array as it was.
#define array_reserve(array, more)                                                                                     \
    ((array)->count + (more) <= (array)->capacity ||                                                                   \
     array_grow(&(array)->items, &(array)->capacity, (array)->count + (more), sizeof *(array)->items))

// Appends a value. False when out of memory.
#define array_push(array, ...) (array_reserve(array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

// Takes the first `dropped` items out, and moves the others up.
#define array_drop_first(array, dropped)                                                                               \
    ((dropped) > 0 ? (void)memmove((array)->items, (array)->items + (dropped),                                         \
                                   ((array)->count -= (dropped)) * sizeof *(array)->items)                             \
                   : (void)0)

bool array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);
