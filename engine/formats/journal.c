#include "formats/journal.h"

#include "base/memory.h"

#include <string.h>

enum { SPILL_BYTES = 1 << 20 };

static void spill(journal *journal) {
    if ((journal->scratch.open || platform_open_scratch(&journal->scratch)) &&
        platform_write_tail(&journal->scratch, journal->spilled, journal->tail.items, journal->tail.count)) {
        journal->spilled += journal->tail.count;
        journal->tail.count = 0;
    }
}

// After a spill has failed, the next is tried a megabyte later.
bool journal_append(journal *journal, const void *bytes, size_t size) {
    size_t before = journal->tail.count;
    if (!array_reserve(&journal->tail, size))
        return false;
    memcpy(journal->tail.items + before, bytes, size);
    journal->tail.count += size;
    if (journal->tail.count / SPILL_BYTES > before / SPILL_BYTES)
        spill(journal);
    return true;
}

bool journal_read(const journal *journal, uint64_t offset, char *bytes, size_t size) {
    uint64_t head_end = journal->head.count, spilled_end = head_end + journal->spilled;
    while (size > 0) {
        uint64_t left = offset < head_end ? head_end - offset : offset < spilled_end ? spilled_end - offset : size;
        size_t count = left < size ? (size_t)left : size;
        if (offset < head_end)
            memcpy(bytes, journal->head.items + offset, count);
        else if (offset >= spilled_end)
            memcpy(bytes, journal->tail.items + (offset - spilled_end), count);
        else if (!platform_read_at(&journal->scratch, offset - head_end, bytes, count))
            return false;
        offset += count;
        bytes += count;
        size -= count;
    }
    return true;
}

void journal_free(journal *journal) {
    platform_close(&journal->scratch);
    memory_free(journal->head.items);
    memory_free(journal->tail.items);
}
