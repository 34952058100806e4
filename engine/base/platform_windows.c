#include "base/platform.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/platform_windows.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <locale.h>
#include <sys/stat.h>
#include <wchar.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

double platform_seconds(void) {
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

void platform_sleep(int milliseconds) {
    Sleep((DWORD)milliseconds);
}

int platform_core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

bool platform_start_thread(pthread_t *thread, void *(*run)(void *user), void *user) {
    return pthread_create(thread, NULL, run, user) == 0;
}

void *platform_enter_c_locale(void) {
    if (strcmp(localeconv()->decimal_point, ".") == 0)
        return NULL;
    _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    char *previous = memory_strdup(setlocale(LC_NUMERIC, NULL));
    if (previous)
        setlocale(LC_NUMERIC, "C");
    return previous;
}

void platform_leave_c_locale(void *previous) {
    if (previous)
        setlocale(LC_NUMERIC, previous);
    memory_free(previous);
}

bool windows_fail(void) {
    static const int causes[][2] = {{ERROR_FILE_NOT_FOUND, ENOENT},    {ERROR_PATH_NOT_FOUND, ENOENT},
                                    {ERROR_INVALID_DRIVE, ENOENT},     {ERROR_ACCESS_DENIED, EACCES},
                                    {ERROR_SHARING_VIOLATION, EBUSY},  {ERROR_WRITE_PROTECT, EROFS},
                                    {ERROR_FILE_EXISTS, EEXIST},       {ERROR_ALREADY_EXISTS, EEXIST},
                                    {ERROR_DISK_FULL, ENOSPC},         {ERROR_HANDLE_DISK_FULL, ENOSPC},
                                    {ERROR_NOT_ENOUGH_MEMORY, ENOMEM}, {ERROR_INVALID_NAME, EINVAL},
                                    {ERROR_DIRECTORY, ENOTDIR},        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG}};
    DWORD code = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++)
        if ((DWORD)causes[i][0] == code)
            errno = causes[i][1];
    return false;
}

// The absolute path, with the prefix that lifts the limit of 260 characters. Free it. NULL, with errno set, when out of
// memory, or if the path is not UTF-8 or names a device, as "nul" and "con" do in every folder.
static wchar_t *widen(const char *path) {
    enum { PREFIX_ROOM = 6 };
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    errno = *path ? EINVAL : ENOENT;
    wchar_t *given = length > 0 ? memory_calloc((size_t)length, sizeof *given) : NULL;
    if (!given)
        return NULL;
    MultiByteToWideChar(CP_UTF8, 0, path, -1, given, length);
    DWORD room = GetFullPathNameW(given, 0, NULL, NULL);
    wchar_t *wide = room ? memory_calloc(room + PREFIX_ROOM, sizeof *wide) : NULL;
    if (wide)
        GetFullPathNameW(given, room, wide, NULL);
    memory_free(given);
    if (!wide || wcsncmp(wide, L"\\\\?\\", 4) == 0)
        return wide;
    if (wcsncmp(wide, L"\\\\.\\", 4) == 0) {
        memory_free(wide);
        errno = EINVAL;
        return NULL;
    }
    bool remote = wide[0] == '\\';
    const wchar_t *prefix = remote ? L"\\\\?\\UNC" : L"\\\\?\\";
    wmemmove(wide + wcslen(prefix), wide + remote, room - remote);
    wmemcpy(wide, prefix, wcslen(prefix));
    return wide;
}

char *windows_narrow(const wchar_t *path) {
    bool remote = wcsncmp(path, L"\\\\?\\UNC\\", 8) == 0;
    path += remote ? 6 : wcsncmp(path, L"\\\\?\\", 4) == 0 ? 4 : 0;
    int size = WideCharToMultiByte(CP_UTF8, 0, path, -1, NULL, 0, NULL, NULL);
    char *text = memory_calloc((size_t)size + 1, 1);
    if (!text)
        return NULL;
    WideCharToMultiByte(CP_UTF8, 0, path, -1, text, size, NULL, NULL);
    for (char *c = text; *c; c++)
        if (*c == '\\' || (remote && c == text))
            *c = '/';
    return text;
}

// NULL on failure, and errno tells why.
static HANDLE open_handle(const char *path, DWORD access, DWORD share, DWORD disposition, DWORD flags) {
    wchar_t *wide = widen(path);
    HANDLE handle = wide ? CreateFileW(wide, access, share, NULL, disposition, flags, NULL) : NULL;
    if (handle == INVALID_HANDLE_VALUE) {
        windows_fail();
        handle = NULL;
    }
    memory_free(wide);
    return handle;
}

HANDLE windows_look_at(const char *path, bool follow_links) {
    return open_handle(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | (follow_links ? 0 : FILE_FLAG_OPEN_REPARSE_POINT));
}

bool windows_describe(const char *path, bool follow_links, BY_HANDLE_FILE_INFORMATION *info) {
    HANDLE handle = windows_look_at(path, follow_links);
    if (!handle)
        return false;
    bool known = GetFileInformationByHandle(handle, info) || windows_fail();
    CloseHandle(handle);
    return known;
}

FILE *windows_stream(HANDLE handle, const char *mode) {
    int descriptor = handle ? _open_osfhandle((intptr_t)handle, _O_NOINHERIT) : -1;
    FILE *stream = descriptor >= 0 ? _fdopen(descriptor, mode) : NULL;
    if (!stream && descriptor >= 0)
        _close(descriptor);
    else if (!stream && handle)
        CloseHandle(handle);
    return stream;
}

FILE *platform_open(const char *path) {
    return windows_stream(open_handle(path, GENERIC_READ, SHARE_ALL, OPEN_EXISTING, 0), "rb");
}

FILE *platform_create(const char *path) {
    return windows_stream(open_handle(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES, SHARE_ALL, CREATE_NEW, 0), "wb");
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

int platform_read_byte(FILE *stream) {
    return _getc_nolock(stream);
}

bool platform_sync(FILE *stream) {
    return _commit(_fileno(stream)) == 0;
}

// Windows refuses to replace a file that is open, and virus scanners open each new file for a moment.
bool platform_replace(const char *from, const char *to) {
    enum { TRIES = 20, PAUSE_MS = 25 };
    wchar_t *wide_from = widen(from), *wide_to = wide_from ? widen(to) : NULL;
    bool moved = false;
    for (DWORD tries = 0; wide_to && !moved && tries < TRIES && (!tries || errno == EACCES || errno == EBUSY);
         tries++) {
        Sleep(tries ? PAUSE_MS : 0);
        moved = MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) || windows_fail();
    }
    memory_free(wide_from);
    memory_free(wide_to);
    return moved;
}

bool platform_remove(const char *path) {
    wchar_t *wide = widen(path);
    bool removed = wide && (DeleteFileW(wide) || windows_fail());
    memory_free(wide);
    return removed;
}

// A link has an identity of its own. Other reparse points, such as OneDrive's files, are what they seem.
path_kind platform_kind(const char *path, bool follow_links) {
    BY_HANDLE_FILE_INFORMATION info, target;
    if (!windows_describe(path, follow_links, &info))
        return errno == EACCES || errno == EBUSY ? PATH_KIND_OTHER : PATH_KIND_NOTHING;
    if (!follow_links && info.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
        (!windows_describe(path, true, &target) || target.nFileIndexLow != info.nFileIndexLow ||
         target.nFileIndexHigh != info.nFileIndexHigh))
        return PATH_KIND_OTHER;
    return info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_KIND_FOLDER : PATH_KIND_FILE;
}

void platform_list(const char *folder, void (*visit)(void *user, const char *name), void *user) {
    char *pattern;
    if (memory_asprintf(&pattern, "%s/*", folder) < 0)
        return;
    wchar_t *wide = widen(pattern);
    WIN32_FIND_DATAW entry;
    HANDLE listing = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    memory_free(pattern);
    memory_free(wide);
    if (listing == INVALID_HANDLE_VALUE)
        return;
    do {
        char name[3 * MAX_PATH];
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL))
            visit(user, name);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
}

const char *platform_file_name(const char *path) {
    for (const char *slash; (slash = strpbrk(path, "/\\"));)
        path = slash + 1;
    return path;
}

bool platform_is_absolute(const char *path) {
    return path[0] && path[1] == ':' && (path[2] == '/' || path[2] == '\\');
}

// Only the last step's failure counts, as a drive or a share can be used but not made.
sb_result platform_make_folder(const char *path, sb_error *error) {
    wchar_t *wide = widen(path);
    if (!wide)
        return platform_error(error, path);
    for (wchar_t *slash = wide; (slash = wcschr(slash + 1, '\\'));) {
        *slash = 0;
        CreateDirectoryW(wide, NULL);
        *slash = '\\';
    }
    bool made = CreateDirectoryW(wide, NULL) || windows_fail();
    int cause = errno == EEXIST ? ENOTDIR : errno;
    memory_free(wide);
    if (made || platform_kind(path, true) == PATH_KIND_FOLDER)
        return SB_OK;
    errno = cause;
    return platform_error(error, path);
}

sb_result platform_absolute_path(const char *path, char **absolute, sb_error *error) {
    wchar_t *wide = widen(path);
    *absolute = wide ? windows_narrow(wide) : NULL;
    memory_free(wide);
    return *absolute ? SB_OK : platform_error(error, path);
}

static HANDLE handle_of(const locked_file *file) {
    return LongToHandle(file->descriptor);
}

static locked_file holding(HANDLE handle, bool created) {
    return (locked_file){HandleToLong(handle), handle != NULL, created};
}

// The lock is that no other program may open the file for writing.
sb_result platform_lock(locked_file *file, const char *path, sb_error *error) {
    bool missing = platform_kind(path, true) == PATH_KIND_NOTHING;
    HANDLE handle = open_handle(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL & ~FILE_SHARE_WRITE, OPEN_ALWAYS, 0);
    if (!handle)
        return errno == EBUSY ? error_set(error, SB_ERROR_BUSY, "%s: another program is writing it", path)
                              : platform_error(error, path);
    *file = holding(handle, missing);
    return SB_OK;
}

// Windows has no locks on folders. An event that is named for the folder stands in, and goes with its process.
sb_result platform_lock_folder(locked_file *folder, const char *path, sb_error *error) {
    BY_HANDLE_FILE_INFORMATION info;
    *folder = (locked_file){0};
    if (!windows_describe(path, true, &info))
        return platform_error(error, path);
    char name[64];
    snprintf(name, sizeof name, "Global\\spraybake-export-%lx-%lx-%lx", info.dwVolumeSerialNumber, info.nFileIndexHigh,
             info.nFileIndexLow);
    HANDLE event = CreateEventA(NULL, FALSE, FALSE, name);
    bool taken = GetLastError() == (event ? ERROR_ALREADY_EXISTS : ERROR_ACCESS_DENIED);
    *folder = holding(event, false);
    if (!taken)
        return SB_OK;
    platform_close(folder);
    return error_set(error, SB_ERROR_BUSY, "%s: another export is writing this folder", path);
}

bool platform_open_scratch(locked_file *file) {
    wchar_t folder[MAX_PATH + 1], name[MAX_PATH];
    HANDLE handle =
        GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"sb", 0, name)
            ? CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, NULL)
            : INVALID_HANDLE_VALUE;
    *file = holding(handle == INVALID_HANDLE_VALUE ? NULL : handle, false);
    return file->open || windows_fail();
}

static file_stamp stamp_of(const BY_HANDLE_FILE_INFORMATION *info) {
    return (file_stamp){info->dwVolumeSerialNumber, windows_join(info->nFileIndexHigh, info->nFileIndexLow),
                        windows_join(info->nFileSizeHigh, info->nFileSizeLow), windows_ticks(info->ftLastWriteTime)};
}

file_stamp platform_stamp(const locked_file *file) {
    BY_HANDLE_FILE_INFORMATION info;
    return file->open && GetFileInformationByHandle(handle_of(file), &info) ? stamp_of(&info) : (file_stamp){0};
}

file_stamp platform_stamp_path(const char *path) {
    BY_HANDLE_FILE_INFORMATION info;
    return windows_describe(path, true, &info) ? stamp_of(&info) : (file_stamp){0};
}

static bool move_to(const locked_file *file, uint64_t offset) {
    return SetFilePointerEx(handle_of(file), (LARGE_INTEGER){.QuadPart = (LONGLONG)offset}, NULL, FILE_BEGIN);
}

static DWORD one_step(size_t left) {
    return left < 1u << 30 ? (DWORD)left : 1u << 30;
}

bool platform_read_at(const locked_file *file, uint64_t offset, void *bytes, size_t size) {
    DWORD count = 0;
    if (!move_to(file, offset))
        return windows_fail();
    for (size_t done = 0; done < size; done += count) {
        SetLastError(ERROR_HANDLE_EOF); // for a file that ends too soon
        if (!ReadFile(handle_of(file), (char *)bytes + done, one_step(size - done), &count, NULL) || count == 0)
            return windows_fail();
    }
    return true;
}

static bool end_at(const locked_file *file, uint64_t offset) {
    return (move_to(file, offset) && SetEndOfFile(handle_of(file))) || windows_fail();
}

bool platform_write_tail(locked_file *file, uint64_t offset, const void *bytes, size_t size) {
    DWORD count = 0;
    if (!end_at(file, offset))
        return false;
    for (size_t done = 0; done < size; done += count)
        if (!WriteFile(handle_of(file), (const char *)bytes + done, one_step(size - done), &count, NULL)) {
            windows_fail();
            end_at(file, offset);
            return false;
        }
    return true;
}

// A folder's lock has nothing to sync.
bool platform_sync_locked(const locked_file *file) {
    return GetFileType(handle_of(file)) != FILE_TYPE_DISK || FlushFileBuffers(handle_of(file)) || windows_fail();
}

bool platform_unlock(locked_file *file) {
    bool synced = platform_sync_locked(file);
    return platform_close(file) && synced;
}

bool platform_close(locked_file *file) {
    bool closed = !file->open || CloseHandle(handle_of(file)) || windows_fail();
    *file = (locked_file){0};
    return closed;
}
