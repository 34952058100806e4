// What the game and the tool ask of the operating system beyond ISO C and SDL. system_posix.c and system_windows.c each
// have it all. Text is UTF-8: on Windows the programs' manifest makes that so for arguments and for the C library.
// Paths that come from here use '/'. When a call fails, errno tells why.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SYSTEM_PATH_SIZE 4096

// Call it first. It readies the standard streams, and makes a write past a limit on file size fail, as on a full disk.
void system_start(void);
// The handler is called for Ctrl+C, or a request to end, perhaps on another thread.
void system_on_interrupt(void (*handler)(int number));
// Windows has no signals. There a request to end is an event, which has this name with the process's id.
#define SYSTEM_INTERRUPT_EVENT "Local\\spraybake-interrupt-%lu"
// Makes the closing of the terminal raise SIGTERM.
void system_end_on_hang_up(void);
// Whether stderr is a terminal that takes escape codes.
bool system_has_terminal(void);
// Whether the program may have been started from a desktop, where nobody sees stderr.
bool system_from_desktop(void);
// What to do about a driver that lacks OpenGL 4.5.
extern const char system_gl_advice[];
// How to get FFmpeg.
extern const char system_ffmpeg_advice[];
// The most memory that the process has had, in bytes.
double system_peak_memory(void);

// The length of the root that the path starts with, such as "/", "C:/" or "//server/share/". 0 if it has none.
size_t system_root_length(const char *path);
// Whether the path starts from a root of this machine. On Windows, a path on another machine does not.
bool system_is_absolute(const char *path);
// The last part of a path.
const char *system_file_name(const char *path);
// The absolute path of a file that exists, with every link followed.
bool system_real_path(const char *path, char real[SYSTEM_PATH_SIZE]);
bool system_program_path(char path[SYSTEM_PATH_SIZE]);
// Bit 0 is set if there is a drive A:, and so on.
uint32_t system_drives(void);

typedef enum system_folder { SYSTEM_DATA, SYSTEM_CONFIG, SYSTEM_CACHE, SYSTEM_HOME } system_folder;

// Where programs keep the user's files of that kind.
void system_user_folder(system_folder kind, char path[SYSTEM_PATH_SIZE]);
bool system_make_folder(const char *path, bool for_user_alone);
// A new folder for this user alone, among the system's temporary files.
bool system_make_temporary_folder(char path[SYSTEM_PATH_SIZE]);
// Calls `visit` with the name of each entry that is not hidden, in no particular order.
bool system_list(const char *folder, void (*visit)(void *user, const char *name), void *user);

typedef struct system_file {
    bool is_folder;
    int64_t size;    // -1 if there is no such file
    double modified; // seconds since 1970
} system_file;

system_file system_describe(const char *path);
// Deletes a file or an empty folder.
bool system_remove(const char *path);
// Replaces the file whole or not at all, even across a power cut.
bool system_write_file(const char *path, const void *bytes, size_t size);
// The same in two steps, for a file that another program writes. The first makes an empty file beside `path`, and the
// second puts that in its place. Delete the draft if you give up, or if the second fails.
bool system_make_draft(const char *path, char draft[SYSTEM_PATH_SIZE]);
bool system_settle_draft(const char *draft, const char *path);
// Makes `link` lead to `target`, which may be relative to the link's folder. It is a symbolic link, or on Windows a
// text file that holds the target.
bool system_write_link(const char *link, const char *target);
bool system_read_link(const char *link, char target[SYSTEM_PATH_SIZE]);

// -1 on failure, with EWOULDBLOCK if another program has the lock. A file system with no locks is used without one.
int system_lock_folder(const char *folder);
void system_unlock(int lock);
// Whether one of the library's recorders has the file.
bool system_is_locked(const char *file);
