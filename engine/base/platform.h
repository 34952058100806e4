// Everything that the engine asks of the operating system beyond ISO C and POSIX threads. Each system has its own file,
// and platform.c has what they share. Paths are UTF-8 on Windows too, and those that come from here use '/'.
#pragma once

#include <pthread.h>
#include <spraybake/base.h>
#include <stdio.h>

// Seconds on a clock that never steps.
double platform_seconds(void);
void platform_sleep(int milliseconds);
int platform_core_count(void);
// The thread gets no signals, which are the host's to handle.
bool platform_start_thread(pthread_t *thread, void *(*run)(void *user), void *user);
// Between these, the calling thread reads and writes numbers with a decimal point, whatever the host has chosen.
void *platform_enter_c_locale(void);
void platform_leave_c_locale(void *previous);

// Fails with the path and errno's text, and the sb_result that fits errno.
sb_result platform_error(sb_error *error, const char *path);

// When one of these fails, errno tells why. Other programs that the host starts do not inherit the files.
FILE *platform_open(const char *path);   // to read bytes
FILE *platform_create(const char *path); // to write bytes; it fails if the file exists
FILE *platform_create_scratch(void);     // to write and read; no other program sees it, and it goes when it is closed
bool platform_seek(FILE *stream, uint64_t offset);
// getc, without the lock that it takes for each byte.
int platform_read_byte(FILE *stream);
bool platform_sync(FILE *stream);
// Renames a file over another, in a way that survives a power cut.
bool platform_replace(const char *from, const char *to);
bool platform_remove(const char *path);
// The size of an open file. It fails unless that is a plain file.
sb_result platform_measure(FILE *stream, const char *path, uint64_t *size, sb_error *error);

// Reads a whole file, adding a zero byte that `size` does not count. Free `bytes`.
sb_result platform_read_file(const char *path, size_t limit, uint8_t **bytes, size_t *size, sb_error *error);

// A file that is written beside its place, and takes that place only when whole.
typedef struct staged_file {
    FILE *stream;
    char *path, *temporary;
} staged_file;

sb_result platform_stage(staged_file *file, const char *path, sb_error *error);
// Syncs the file to the disk and closes the stream. Fails if any write to it did.
sb_result platform_seal(staged_file *file, sb_error *error);
// Seals if that is still to do, renames, and syncs the folder.
sb_result platform_commit(staged_file *file, sb_error *error);
// Frees the file, deleting it unless it was committed. Always call it; a zeroed one is allowed.
void platform_discard(staged_file *file);

typedef enum path_kind { PATH_KIND_NOTHING, PATH_KIND_FILE, PATH_KIND_FOLDER, PATH_KIND_OTHER } path_kind;

// A link that is not followed is PATH_KIND_OTHER. With PATH_KIND_NOTHING, errno tells why.
path_kind platform_kind(const char *path, bool follow_links);

// Calls `visit` with the name of each entry, in no particular order.
void platform_list(const char *folder, void (*visit)(void *user, const char *name), void *user);

// The last part of a path.
const char *platform_file_name(const char *path);
// Whether the path starts from a root of this machine. On Windows, a path on another machine does not.
bool platform_is_absolute(const char *path);

// Makes the folder and any missing above it.
sb_result platform_make_folder(const char *path, sb_error *error);

// The path of the entry in `folder` that is `name` but for letter case, or NULL. Free it.
char *platform_find_entry(const char *folder, const char *name);

// The path that names the same file whatever the working folder is later. Free it.
sb_result platform_absolute_path(const char *path, char **absolute, sb_error *error);

// A file that one program at a time appends to. A zeroed one is closed.
typedef struct locked_file {
    int descriptor; // on Windows a handle, which has 32 bits that matter
    bool open;
    bool created; // opening it made it
} locked_file;

// Which file this is, and its state. Any write changes `size` or `changed`. All zero if there is no such file.
typedef struct file_stamp {
    uint64_t volume, number;
    uint64_t size, changed;
} file_stamp;

// Opens or creates it. SB_ERROR_BUSY if it is locked.
sb_result platform_lock(locked_file *file, const char *path, sb_error *error);
// Locks a folder that exists, in the same way. On a file system that has no such locks, it succeeds without one.
sb_result platform_lock_folder(locked_file *folder, const char *path, sb_error *error);
// Makes a file that no other program can see, and that goes when it is closed.
bool platform_open_scratch(locked_file *file);
file_stamp platform_stamp(const locked_file *file);
file_stamp platform_stamp_path(const char *path);
// When one of these fails, errno tells why.
bool platform_read_at(const locked_file *file, uint64_t offset, void *bytes, size_t size);
// Replaces all from `offset` on with `bytes`. On failure the file ends at `offset`.
bool platform_write_tail(locked_file *file, uint64_t offset, const void *bytes, size_t size);
bool platform_sync_locked(const locked_file *file);
// Syncs and closes.
bool platform_unlock(locked_file *file);
// Closes it, if it is open, without waiting for the disk.
bool platform_close(locked_file *file);
