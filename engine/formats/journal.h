// A recorder's own copy of its recording, which no other program can change. All but its newest bytes are in a scratch
// file. Where none can be written, they stay in memory.
#pragma once

#include "base/array.h"
#include "base/platform.h"

// A zeroed one is empty.
typedef struct journal {
    ARRAY(char) head; // the first line, which can be replaced
    locked_file scratch;
    uint64_t spilled; // bytes in the scratch file, which come next
    ARRAY(char) tail; // the rest
} journal;

static inline uint64_t journal_size(const journal *journal) {
    return journal->head.count + journal->spilled + journal->tail.count;
}

// False when out of memory, with nothing added.
bool journal_append(journal *journal, const void *bytes, size_t size);
// The range must lie within the journal. On failure errno tells why.
bool journal_read(const journal *journal, uint64_t offset, char *bytes, size_t size);
void journal_free(journal *journal);
