#include "base/platform_paths.h"

#include "base/memory.h"
#include "base/platform.h"
#include "base/platform_windows.h"

// Some drives, such as those held in memory, cannot tell a file's final path.
char *platform_real_path(const char *path) {
    HANDLE handle = windows_look_at(path, true);
    if (!handle)
        return NULL;
    wchar_t final[4096];
    DWORD length = GetFinalPathNameByHandleW(handle, final, ARRAYSIZE(final), 0);
    CloseHandle(handle);
    if (length > 0 && length < ARRAYSIZE(final))
        return windows_narrow(final);
    char *absolute;
    return platform_absolute_path(path, &absolute, NULL) == SB_OK ? absolute : NULL;
}

bool platform_identify(const char *path, file_identity *identity) {
    BY_HANDLE_FILE_INFORMATION info;
    if (!windows_describe(path, true, &info))
        return false;
    *identity = (file_identity){info.dwVolumeSerialNumber, windows_join(info.nFileIndexHigh, info.nFileIndexLow),
                                windows_ticks(info.ftCreationTime)};
    return true;
}
