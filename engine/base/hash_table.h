// A hash table of 32-bit values, with open addressing and linear probing. It stores hashes and no keys: a value is
// usually an index into the caller's own array, and the caller compares the keys of the values that a search gives.
// A zeroed table is empty.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hash_slot {
    uint32_t hash;
    uint32_t value_after; // the value plus 1, or 0 in a free slot
} hash_slot;

typedef struct hash_table {
    hash_slot *slots;
    size_t count, capacity; // the capacity is 0 or a power of two
} hash_table;

void hash_table_free(hash_table *table);
// Removes every value, and keeps the memory.
void hash_table_clear(hash_table *table);
// Makes room, so that the next `more` additions cannot fail. False when out of memory.
bool hash_table_reserve(hash_table *table, size_t more);
// The low 32 bits of `hash` must be well mixed, and `value` below UINT32_MAX. False when out of memory.
bool hash_table_add(hash_table *table, uint64_t hash, uint32_t value);
// Does nothing if the pair is not there.
void hash_table_remove(hash_table *table, uint64_t hash, uint32_t value);

// A search in progress. Changing the table ends it.
typedef struct hash_search {
    const hash_table *table;
    size_t at;
    uint32_t hash;
} hash_search;

static inline hash_search hash_table_search(const hash_table *table, uint64_t hash) {
    return (hash_search){table, (uint32_t)hash, (uint32_t)hash};
}

// Gives the next value that was added with this hash. False after the last.
static inline bool hash_table_next(hash_search *search, uint32_t *value) {
    while (search->table->count > 0) {
        hash_slot slot = search->table->slots[search->at++ & (search->table->capacity - 1)];
        if (slot.value_after == 0)
            break;
        if (slot.hash == search->hash) {
            *value = slot.value_after - 1;
            return true;
        }
    }
    return false;
}
