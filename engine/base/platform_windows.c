#include "base/platform.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

double platform_seconds(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

int platform_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

bool platform_start_thread(pthread_t *thread, void *(*run)(void *user), void *user) {
    return pthread_create(thread, NULL, run, user) == 0;
}

// Free it. NULL, with errno set, when out of memory or if the path is not UTF-8.
static wchar_t *widen(const char *path) {
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    errno = EINVAL;
    wchar_t *wide = length > 0 ? memory_calloc((size_t)length, sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
    return wide;
}

static FILE *open_stream(const char *path, int flags, const char *mode) {
    wchar_t *wide = widen(path);
    int descriptor = wide ? _wopen(wide, flags | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE) : -1;
    memory_free(wide);
    FILE *stream = descriptor >= 0 ? _fdopen(descriptor, mode) : NULL;
    if (descriptor >= 0 && !stream)
        _close(descriptor);
    return stream;
}

FILE *platform_open(const char *path) {
    return open_stream(path, _O_RDONLY, "rb");
}

FILE *platform_create(const char *path) {
    return open_stream(path, _O_WRONLY | _O_CREAT | _O_EXCL, "wb");
}

FILE *platform_create_scratch(void) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH + 1];
    errno = EACCES;
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"spb", 0, path))
        return NULL;
    return _wfopen(path, L"w+bDN");
}

bool platform_seek(FILE *stream, uint64_t offset) {
    return _fseeki64(stream, (int64_t)offset, SEEK_SET) == 0;
}

sb_result platform_measure(FILE *stream, const char *path, uint64_t *size, sb_error *error) {
    struct _stat64 status;
    if (_fstat64(_fileno(stream), &status) != 0)
        return platform_error(error, path);
    *size = (uint64_t)status.st_size;
    return S_ISREG(status.st_mode) ? SB_OK : error_set(error, SB_ERROR_IO, "%s: not a file", path);
}

bool platform_sync(FILE *stream) {
    return _commit(_fileno(stream)) == 0;
}

bool platform_replace(const char *from, const char *to) {
    wchar_t *wide_from = widen(from), *wide_to = wide_from ? widen(to) : NULL;
    bool moved = wide_to && MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
    if (wide_to && !moved) {
        DWORD cause = GetLastError();
        errno = cause == ERROR_ACCESS_DENIED || cause == ERROR_SHARING_VIOLATION ? EACCES : EIO;
    }
    memory_free(wide_from);
    memory_free(wide_to);
    return moved;
}

void platform_remove(const char *path) {
    wchar_t *wide = widen(path);
    if (wide)
        DeleteFileW(wide);
    memory_free(wide);
}
