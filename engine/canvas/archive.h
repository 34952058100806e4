// Where compressed pages are kept: in system memory up to a budget, and then in a scratch file. No GL.
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <stdio.h>

// The file is handed out in blocks of this size, and no record is larger than the most blocks.
enum { ARCHIVE_BLOCK = 1024, ARCHIVE_MOST_BLOCKS = 56 };

// A zeroed one is none.
typedef struct archive_record {
    uint8_t *bytes; // NULL if it is in the file
    uint32_t block, size;
} archive_record;

// A zeroed one with `budget` set is empty.
typedef struct archive {
    uint64_t budget, memory_bytes, file_bytes; // the last two are in use
    FILE *file;
    uint32_t end;                                  // of the file, in blocks
    ARRAY(uint32_t) gaps[ARCHIVE_MOST_BLOCKS + 1]; // by their length
    sb_error failure; // why a record had to stay in memory, past the budget. Its owner clears it
} archive;

// Takes the bytes, which came from memory_alloc. It cannot fail: what the file will not take stays in memory.
archive_record archive_add(archive *archive, uint8_t *bytes, size_t size);
sb_result archive_read(archive *archive, const archive_record *record, size_t offset, size_t size, uint8_t *bytes,
                       sb_error *error);
void archive_remove(archive *archive, archive_record *record);
// Every record has been removed.
void archive_free(archive *archive);
