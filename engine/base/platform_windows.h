// What the platform layer's files for Windows share.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <windows.h>

// Sets errno from GetLastError, and returns false.
bool windows_fail(void);
// A path in UTF-8, with '/' and without the prefix that lifts the limit on its length. Free it.
char *windows_narrow(const wchar_t *path);
// Opens a file or a folder to ask about it. NULL on failure, and errno tells why.
HANDLE windows_look_at(const char *path, bool follow_links);
bool windows_describe(const char *path, bool follow_links, BY_HANDLE_FILE_INFORMATION *info);
// Takes the handle, which may be NULL. `mode` is "rb" or "wb".
FILE *windows_stream(HANDLE handle, const char *mode);

static inline uint64_t windows_join(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static inline uint64_t windows_ticks(FILETIME time) {
    return windows_join(time.dwHighDateTime, time.dwLowDateTime);
}
