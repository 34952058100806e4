#include "common/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdio.h>
#include <windows.h>

#include <psapi.h>
#include <shlobj.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

// NVIDIA's and AMD's drivers look for these in a program, and then give it a laptop's faster GPU.
__declspec(dllexport) DWORD NvOptimusEnablement = 1, AmdPowerXpressRequestHighPerformance = 1;

const char system_gl_advice[] = "Install the newest driver from the maker of the GPU: Intel, AMD or NVIDIA";

const char system_ffmpeg_advice[] = "Put ffmpeg.exe beside spraybake-cli.exe or on the PATH";

// Sets errno from GetLastError, and returns false.
static bool fail(void) {
    DWORD code = GetLastError();
    errno = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND     ? ENOENT
            : code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION ? EACCES
            : code == ERROR_ALREADY_EXISTS                                   ? EEXIST
            : code == ERROR_INVALID_NAME                                     ? EINVAL
                                                                             : EIO;
    return false;
}

static UINT first_code_page;

static void restore_console(void) {
    SetConsoleOutputCP(first_code_page);
}

// The game has no console of its own, and borrows that of whatever started it.
void system_start(void) {
    bool has_output = GetStdHandle(STD_OUTPUT_HANDLE), has_errors = GetStdHandle(STD_ERROR_HANDLE);
    if (!has_errors && AttachConsole(ATTACH_PARENT_PROCESS)) {
        freopen("CONOUT$", "w", stderr);
        if (!has_output)
            freopen("CONOUT$", "w", stdout);
    }
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    setvbuf(stderr, NULL, _IONBF, 0);
    first_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

static void (*interrupt_handler)(int number);

static BOOL WINAPI on_control(DWORD kind) {
    interrupt_handler(SIGINT);
    return TRUE;
}

static void CALLBACK on_request(void *user, BOOLEAN timed_out) {
    interrupt_handler(SIGTERM);
}

// The event and the wait last as long as the process.
void system_on_interrupt(void (*handler)(int number)) {
    interrupt_handler = handler;
    SetConsoleCtrlHandler(on_control, TRUE);
    char name[64];
    snprintf(name, sizeof name, SYSTEM_INTERRUPT_EVENT, GetCurrentProcessId());
    HANDLE wait, event = CreateEventA(NULL, FALSE, FALSE, name);
    if (event && !RegisterWaitForSingleObject(&wait, event, on_request, NULL, INFINITE, WT_EXECUTEONLYONCE))
        CloseHandle(event);
}

// Windows ends the process soon after the handler returns, so it gives the main thread time to finish.
static void hang_up(int number) {
    raise(SIGTERM);
    Sleep(5000);
}

void system_end_on_hang_up(void) {
    system_on_interrupt(hang_up);
}

bool system_has_terminal(void) {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool system_from_desktop(void) {
    return true;
}

double system_peak_memory(void) {
    PROCESS_MEMORY_COUNTERS memory = {0};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    return (double)memory.PeakWorkingSetSize;
}

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

size_t system_root_length(const char *path) {
    if (!is_slash(path[0]) || !is_slash(path[1]))
        return system_is_absolute(path) ? 3 : is_slash(path[0]);
    size_t length = 2;
    for (int slashes = 0; path[length] && slashes < 2; length++)
        slashes += is_slash(path[length]);
    return length;
}

bool system_is_absolute(const char *path) {
    return path[0] && path[1] == ':' && is_slash(path[2]);
}

const char *system_file_name(const char *path) {
    for (const char *slash; (slash = strpbrk(path, "/\\"));)
        path = slash + 1;
    return path;
}

// Drops the prefix \\?\ or \\?\UNC, and turns the slashes.
static bool narrow(const wchar_t *wide, char path[SYSTEM_PATH_SIZE]) {
    bool remote = wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0;
    wide += remote ? 6 : wcsncmp(wide, L"\\\\?\\", 4) == 0 ? 4 : 0;
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, SYSTEM_PATH_SIZE, NULL, NULL))
        return fail();
    for (char *c = path; *c; c++)
        if (*c == '\\' || (remote && c == path))
            *c = '/';
    return true;
}

// A device, which "nul" and "con" name in every folder, counts as no file.
static HANDLE look_at(const char *path, BY_HANDLE_FILE_INFORMATION *info) {
    HANDLE file =
        CreateFileA(path, FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, 0);
    if (file != INVALID_HANDLE_VALUE && GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, info))
        return file;
    fail();
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    return NULL;
}

// Some drives, such as those held in memory, cannot tell a file's final path.
bool system_real_path(const char *path, char real[SYSTEM_PATH_SIZE]) {
    BY_HANDLE_FILE_INFORMATION info;
    HANDLE file = look_at(path, &info);
    if (!file)
        return false;
    wchar_t given[SYSTEM_PATH_SIZE], final[SYSTEM_PATH_SIZE];
    DWORD length = GetFinalPathNameByHandleW(file, final, SYSTEM_PATH_SIZE, 0);
    CloseHandle(file);
    if (length == 0 && MultiByteToWideChar(CP_UTF8, 0, path, -1, given, SYSTEM_PATH_SIZE))
        length = GetFullPathNameW(given, SYSTEM_PATH_SIZE, final, NULL);
    return length > 0 && length < SYSTEM_PATH_SIZE ? narrow(final, real) : fail();
}

bool system_program_path(char path[SYSTEM_PATH_SIZE]) {
    wchar_t wide[SYSTEM_PATH_SIZE];
    return GetModuleFileNameW(NULL, wide, SYSTEM_PATH_SIZE) ? narrow(wide, path) : fail();
}

uint32_t system_drives(void) {
    return GetLogicalDrives();
}

void system_user_folder(system_folder kind, char path[SYSTEM_PATH_SIZE]) {
    const KNOWNFOLDERID *const ids[] = {&FOLDERID_Documents, &FOLDERID_RoamingAppData, &FOLDERID_LocalAppData,
                                        &FOLDERID_Profile};
    wchar_t *wide = NULL;
    if (FAILED(SHGetKnownFolderPath(ids[kind], KF_FLAG_CREATE, NULL, &wide)) || !narrow(wide, path))
        strcpy(path, ".");
    CoTaskMemFree(wide);
}

// A folder in the user's profile is for that user alone already.
bool system_make_folder(const char *path, bool for_user_alone) {
    return CreateDirectoryA(path, NULL) || fail();
}

bool system_make_temporary_folder(char path[SYSTEM_PATH_SIZE]) {
    wchar_t wide[MAX_PATH + 1];
    if (!GetTempPathW(MAX_PATH + 1, wide) || !narrow(wide, path))
        return fail();
    char *name = path + strlen(path);
    for (DWORD number = GetCurrentProcessId();; number++) {
        sprintf(name, "spraybake-%lu", number);
        bool made = system_make_folder(path, true);
        if (made || errno != EEXIST)
            return made;
    }
}

// The narrow form of this call has no room for a long name in UTF-8.
bool system_list(const char *folder, void (*visit)(void *user, const char *name), void *user) {
    wchar_t pattern[SYSTEM_PATH_SIZE];
    WIN32_FIND_DATAW entry;
    HANDLE listing = MultiByteToWideChar(CP_UTF8, 0, folder, -1, pattern, SYSTEM_PATH_SIZE - 2)
                         ? FindFirstFileW(wcscat(pattern, L"/*"), &entry)
                         : INVALID_HANDLE_VALUE;
    if (listing == INVALID_HANDLE_VALUE)
        return fail();
    do {
        char name[SYSTEM_PATH_SIZE];
        if (entry.cFileName[0] != '.' && !(entry.dwFileAttributes & FILE_ATTRIBUTE_HIDDEN) &&
            narrow(entry.cFileName, name))
            visit(user, name);
    } while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return true;
}

system_file system_describe(const char *path) {
    BY_HANDLE_FILE_INFORMATION info;
    HANDLE file = look_at(path, &info);
    if (!file)
        return (system_file){.size = -1};
    CloseHandle(file);
    // In tenths of a microsecond since 1601.
    int64_t ticks = (int64_t)info.ftLastWriteTime.dwHighDateTime << 32 | info.ftLastWriteTime.dwLowDateTime;
    return (system_file){info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY,
                         (int64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow,
                         (double)(ticks - 116444736000000000) * 1e-7};
}

bool system_remove(const char *path) {
    return DeleteFileA(path) || RemoveDirectoryA(path) || fail();
}

// Windows refuses to replace a file that is open, and virus scanners open each new file for a moment.
static bool replace(const char *draft, const char *path) {
    enum { TRIES = 20, PAUSE_MS = 25 };
    for (int tries = 1; !MoveFileExA(draft, path, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH); tries++) {
        fail();
        if (errno != EACCES || tries == TRIES)
            return false;
        Sleep(PAUSE_MS);
    }
    return true;
}

bool system_write_file(const char *path, const void *bytes, size_t size) {
    char draft[SYSTEM_PATH_SIZE];
    snprintf(draft, sizeof draft, "%s.%lu.new", path, GetCurrentProcessId());
    FILE *stream = fopen(draft, "wb");
    if (!stream)
        return false;
    bool written = fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0 && _commit(_fileno(stream)) == 0;
    if (fclose(stream) == 0 && written && replace(draft, path))
        return true;
    DeleteFileA(draft);
    return false;
}

bool system_make_draft(const char *path, char draft[SYSTEM_PATH_SIZE]) {
    errno = ENAMETOOLONG;
    if (snprintf(draft, SYSTEM_PATH_SIZE, "%s.%lu.new", path, GetCurrentProcessId()) >= SYSTEM_PATH_SIZE)
        return false;
    FILE *stream = fopen(draft, "wb");
    return stream && fclose(stream) == 0;
}

bool system_settle_draft(const char *draft, const char *path) {
    FILE *stream = fopen(draft, "r+b");
    bool synced = stream && _commit(_fileno(stream)) == 0;
    return stream && fclose(stream) == 0 && synced && replace(draft, path);
}

bool system_write_link(const char *link, const char *target) {
    return system_write_file(link, target, strlen(target));
}

bool system_read_link(const char *link, char target[SYSTEM_PATH_SIZE]) {
    FILE *stream = fopen(link, "rb");
    target[stream ? fread(target, 1, SYSTEM_PATH_SIZE - 1, stream) : 0] = 0;
    if (stream)
        fclose(stream);
    return *target;
}

// Windows has no locks on folders. An event that is named for the folder stands in, and goes with its process.
int system_lock_folder(const char *folder) {
    BY_HANDLE_FILE_INFORMATION info;
    HANDLE handle = look_at(folder, &info);
    if (!handle)
        return -1;
    CloseHandle(handle);
    char name[64];
    snprintf(name, sizeof name, "Global\\spraybake-folder-%lx-%lx-%lx", info.dwVolumeSerialNumber, info.nFileIndexHigh,
             info.nFileIndexLow);
    handle = CreateEventA(NULL, FALSE, FALSE, name);
    if (handle && GetLastError() != ERROR_ALREADY_EXISTS)
        return HandleToLong(handle);
    if (handle)
        CloseHandle(handle);
    errno = EWOULDBLOCK;
    return -1;
}

void system_unlock(int lock) {
    if (lock >= 0)
        CloseHandle(LongToHandle(lock));
}

// A recorder lets no other program open its file for writing.
bool system_is_locked(const char *file) {
    HANDLE handle = CreateFileA(file, GENERIC_WRITE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(handle);
    return false;
}
