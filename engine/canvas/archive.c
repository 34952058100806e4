#include "canvas/archive.h"

#include "base/memory.h"
#include "base/platform.h"

#include <errno.h>

static uint32_t blocks_of(size_t size) {
    return (uint32_t)((size + ARCHIVE_BLOCK - 1) / ARCHIVE_BLOCK);
}

static bool write_to_file(archive *archive, archive_record *record) {
    if (!archive->file && (archive->file = platform_create_scratch()))
        setvbuf(archive->file, NULL, _IONBF, 0);
    uint32_t blocks = blocks_of(record->size);
    size_t *gaps = &archive->gaps[blocks].count;
    record->block = *gaps > 0 ? archive->gaps[blocks].items[*gaps - 1] : archive->end;
    if (!archive->file || !platform_seek(archive->file, (uint64_t)record->block * ARCHIVE_BLOCK) ||
        fwrite(record->bytes, 1, record->size, archive->file) != record->size)
        return false;
    if (*gaps > 0)
        --*gaps;
    else
        archive->end += blocks;
    return true;
}

archive_record archive_add(archive *archive, uint8_t *bytes, size_t size) {
    archive_record made = {bytes, 0, (uint32_t)size};
    if (archive->memory_bytes + size > archive->budget) {
        if (write_to_file(archive, &made)) {
            memory_free(bytes);
            archive->file_bytes += size;
            return (archive_record){NULL, made.block, made.size};
        }
        error_write(
            &archive->failure, SB_ERROR_IO,
            "the scratch file for paint cannot be written in the temporary folder: %s. No paint is lost, but it "
            "now takes %.0f MB of system memory",
            strerror(errno), (double)archive->memory_bytes / (1 << 20));
    }
    archive->memory_bytes += size;
    return made;
}

sb_result archive_read(archive *archive, const archive_record *record, size_t offset, size_t size, uint8_t *bytes,
                       sb_error *error) {
    if (record->bytes)
        memcpy(bytes, record->bytes + offset, size);
    else if (!platform_seek(archive->file, (uint64_t)record->block * ARCHIVE_BLOCK + offset) ||
             fread(bytes, 1, size, archive->file) != size)
        return platform_error(error, "the scratch file for paint");
    return SB_OK;
}

// If there is no memory to list a gap, it stays unused until the file is empty.
void archive_remove(archive *archive, archive_record *record) {
    if (record->bytes) {
        memory_free(record->bytes);
        archive->memory_bytes -= record->size;
    } else if (record->size > 0) {
        (void)array_push(&archive->gaps[blocks_of(record->size)], record->block);
        if ((archive->file_bytes -= record->size) == 0)
            archive_free(archive);
    }
    *record = (archive_record){0};
}

void archive_free(archive *archive) {
    if (archive->file)
        fclose(archive->file);
    for (int i = 0; i <= ARCHIVE_MOST_BLOCKS; i++)
        memory_free(archive->gaps[i].items);
    *archive =
        (struct archive){.budget = archive->budget, .memory_bytes = archive->memory_bytes, .failure = archive->failure};
}
