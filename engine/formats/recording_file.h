// Keeping the file at a path equal to a journal, whatever other programs do to that file.
#pragma once

#include "formats/journal.h"

// A zeroed one has no path.
typedef struct recording_file {
    char *path;
    locked_file locked; // the file that was last seen at the path
    file_stamp stamp;   // its stamp at that time
    uint64_t written;   // how many of its first bytes are the journal's
} recording_file;

// Opens or creates the file, and locks it. Close it whatever the result.
sb_result recording_file_open(recording_file *file, const char *path, sb_error *error);
// Reads the file's first `end` bytes into an empty journal, and those before `offset` become its head. The next sync
// cuts off what follows them.
sb_result recording_file_load(recording_file *file, journal *journal, uint64_t offset, uint64_t end, sb_error *error);
// After SB_OK the path holds the whole journal. SB_ERROR_BUSY if it holds anything but a start of the journal.
sb_result recording_file_sync(recording_file *file, const journal *journal, sb_error *error);
// Syncs it to the disk and frees it. A file that it created and could not write is removed.
sb_result recording_file_close(recording_file *file, sb_error *error);
