#include "base/platform_paths.h"

#include "base/memory.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

char *platform_real_path(const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? memory_strdup(real) : NULL;
}

bool platform_identify(const char *path, file_identity *identity) {
    struct statx status;
    if (statx(AT_FDCWD, path, 0, STATX_INO | STATX_MTIME | STATX_BTIME, &status) != 0)
        return false;
    // Not every file system keeps the time of a file's birth.
    struct statx_timestamp time = status.stx_mask & STATX_BTIME ? status.stx_btime : status.stx_mtime;
    *identity = (file_identity){(uint64_t)status.stx_dev_major << 32 | status.stx_dev_minor, status.stx_ino,
                                (uint64_t)time.tv_sec * 1000000000 + time.tv_nsec};
    return true;
}
