#include "base/hash_table.h"

#include "base/memory.h"

#include <string.h>

void hash_table_free(hash_table *table) {
    memory_free(table->slots);
    *table = (hash_table){0};
}

void hash_table_clear(hash_table *table) {
    if (table->count > 0)
        memset(table->slots, 0, table->capacity * sizeof *table->slots);
    table->count = 0;
}

static void place(hash_table *table, hash_slot slot) {
    size_t mask = table->capacity - 1, at = slot.hash & mask;
    while (table->slots[at].value_after)
        at = (at + 1) & mask;
    table->slots[at] = slot;
    table->count++;
}

bool hash_table_reserve(hash_table *table, size_t more) {
    if (2 * (table->count + more) <= table->capacity)
        return true;
    hash_table grown = {.capacity = 16};
    while (grown.capacity < 2 * (table->count + more))
        grown.capacity *= 2;
    grown.slots = memory_calloc(grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].value_after)
            place(&grown, table->slots[i]);
    memory_free(table->slots);
    *table = grown;
    return true;
}

bool hash_table_add(hash_table *table, uint64_t hash, uint32_t value) {
    if (!hash_table_reserve(table, 1))
        return false;
    place(table, (hash_slot){(uint32_t)hash, value + 1});
    return true;
}

// Backward-shift deletion: later slots of the run move into the gap, unless that would put them before their home.
static void close_gap(hash_table *table, size_t gap) {
    size_t mask = table->capacity - 1;
    for (size_t at = (gap + 1) & mask; table->slots[at].value_after; at = (at + 1) & mask)
        if (((at - table->slots[at].hash) & mask) >= ((at - gap) & mask)) {
            table->slots[gap] = table->slots[at];
            gap = at;
        }
    table->slots[gap] = (hash_slot){0};
    table->count--;
}

void hash_table_remove(hash_table *table, uint64_t hash, uint32_t value) {
    hash_search search = hash_table_search(table, hash);
    for (uint32_t found; hash_table_next(&search, &found);)
        if (found == value) {
            close_gap(table, (search.at - 1) & (table->capacity - 1));
            return;
        }
}
