#include "formats/recording_file.h"

#include "base/error.h"
#include "base/memory.h"

enum { CHUNK_BYTES = 16384, MOST_TRIES = 3, SETTLING_MS = 250 };

static size_t chunk_size(uint64_t offset, uint64_t end) {
    return end - offset < CHUNK_BYTES ? (size_t)(end - offset) : CHUNK_BYTES;
}

static bool same_file(file_stamp a, file_stamp b) {
    return a.volume == b.volume && a.number == b.number;
}

static bool same_state(file_stamp a, file_stamp b) {
    return same_file(a, b) && a.size == b.size && a.changed == b.changed;
}

static bool is_at_path(const recording_file *file) {
    return file->locked.open && same_file(platform_stamp_path(file->path), file->stamp);
}

static sb_result lock(recording_file *file, sb_error *error) {
    TRY(platform_lock(&file->locked, file->path, error));
    file->stamp = platform_stamp(&file->locked);
    return SB_OK;
}

static bool unlock(recording_file *file) {
    if (file->locked.created && is_at_path(file) && platform_stamp(&file->locked).size == 0)
        platform_remove(file->path);
    return !file->locked.open || platform_unlock(&file->locked);
}

sb_result recording_file_open(recording_file *file, const char *path, sb_error *error) {
    *file = (recording_file){0};
    TRY(platform_absolute_path(path, &file->path, error));
    return lock(file, error);
}

sb_result recording_file_load(recording_file *file, journal *journal, uint64_t offset, uint64_t end, sb_error *error) {
    size_t head_size = (size_t)offset;
    if (!array_reserve(&journal->head, head_size))
        return error_memory(error);
    if (!platform_read_at(&file->locked, 0, journal->head.items, head_size))
        return platform_error(error, file->path);
    journal->head.count = head_size;
    for (char bytes[CHUNK_BYTES]; offset < end; offset += CHUNK_BYTES) {
        if (!platform_read_at(&file->locked, offset, bytes, chunk_size(offset, end)))
            return platform_error(error, file->path);
        if (!journal_append(journal, bytes, chunk_size(offset, end)))
            return error_memory(error);
    }
    file->written = end;
    return SB_OK;
}

// Fails unless the file's first `end` bytes are a start of the journal.
static sb_result compare(recording_file *file, const journal *journal, uint64_t end, sb_error *error) {
    bool alike = end <= journal_size(journal);
    for (uint64_t offset = 0; alike && offset < end; offset += CHUNK_BYTES) {
        char ours[CHUNK_BYTES], theirs[CHUNK_BYTES];
        size_t size = chunk_size(offset, end);
        if (!journal_read(journal, offset, ours, size) || !platform_read_at(&file->locked, offset, theirs, size))
            return platform_error(error, file->path);
        alike = memcmp(ours, theirs, size) == 0;
    }
    return alike ? SB_OK : error_set(error, SB_ERROR_BUSY, "%s: another program has changed it", file->path);
}

// Takes up a file that another program may have written, if all that it holds is a start of the journal. One that has
// lost lines may be half written, so it must first stay as it is for a moment.
static sb_result adopt(recording_file *file, const journal *journal, sb_error *error) {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        file_stamp stamp = platform_stamp(&file->locked);
        TRY(compare(file, journal, stamp.size, error));
        if (stamp.size < file->written)
            platform_sleep(SETTLING_MS);
        if (same_state(platform_stamp(&file->locked), stamp)) {
            file->stamp = stamp;
            file->written = stamp.size;
            return SB_OK;
        }
    }
    return error_set(error, SB_ERROR_BUSY, "%s: another program keeps writing it", file->path);
}

// Brings the locked file up to date, wherever it is now. After a failure it ends where it did.
static sb_result catch_up(recording_file *file, const journal *journal, sb_error *error) {
    if (!same_state(platform_stamp(&file->locked), file->stamp))
        TRY(adopt(file, journal, error));
    uint64_t offset = file->written, end = journal_size(journal);
    if (offset == end && file->stamp.size == end)
        return SB_OK;
    bool written;
    do {
        char bytes[CHUNK_BYTES];
        size_t size = chunk_size(offset, end);
        written = journal_read(journal, offset, bytes, size) && platform_write_tail(&file->locked, offset, bytes, size);
        offset += size;
    } while (written && offset < end);
    sb_result result = written ? SB_OK : platform_error(error, file->path);
    if (written)
        file->written = end;
    else
        platform_write_tail(&file->locked, file->written, NULL, 0);
    file->stamp = platform_stamp(&file->locked);
    return result;
}

// Changes over to the file that the path names now, or to a new one.
static sb_result reopen(recording_file *file, const journal *journal, sb_error *error) {
    recording_file other = {.path = file->path};
    sb_result result = lock(&other, error);
    other.written = other.locked.created ? 0 : file->written;
    if (result == SB_OK)
        result = adopt(&other, journal, error);
    if (result == SB_OK)
        result = catch_up(&other, journal, error);
    unlock(result == SB_OK ? file : &other);
    if (result == SB_OK)
        *file = other;
    return result;
}

// The path is looked at again after a write, as the file may have been replaced meanwhile. While nothing can be put at
// the path, the old file still gets every line, for it may only have moved with its folder.
sb_result recording_file_sync(recording_file *file, const journal *journal, sb_error *error) {
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        bool in_place = is_at_path(file);
        sb_result result = in_place ? catch_up(file, journal, error) : reopen(file, journal, error);
        if (result != SB_OK && !in_place)
            catch_up(file, journal, NULL);
        if (result != SB_OK || is_at_path(file))
            return result;
    }
    return error_set(error, SB_ERROR_BUSY, "%s: another program keeps replacing it", file->path);
}

sb_result recording_file_close(recording_file *file, sb_error *error) {
    sb_result result = unlock(file) ? SB_OK : platform_error(error, file->path);
    memory_free(file->path);
    *file = (recording_file){0};
    return result;
}
