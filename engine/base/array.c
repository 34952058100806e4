#include "base/array.h"

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

bool array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size) {
    size_t larger = *capacity + *capacity / 2 + 8;
    larger = larger > needed ? larger : needed;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = larger <= SIZE_MAX / item_size ? memory_realloc(items, larger * item_size) : NULL;
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = larger;
    return true;
}
