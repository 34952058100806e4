#include "base/platform.h"

#include "base/error.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double platform_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void platform_sleep(int milliseconds) {
    struct timespec left = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

int platform_core_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (int)count : 1;
}

// With signals blocked, a write past a file size limit just fails.
bool platform_start_thread(pthread_t *thread, void *(*run)(void *user), void *user) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(thread, NULL, run, user) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void *platform_enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void platform_leave_c_locale(void *previous) {
    locale_t ours = uselocale(previous);
    if (ours != previous)
        freelocale(ours);
}

sb_result platform_make_folder(const char *path, sb_error *error) {
    char *partial = NULL;
    if (memory_asprintf(&partial, "%s/", path) < 0)
        return error_memory(error);
    bool made = true;
    for (char *slash = strchr(partial + 1, '/'); made && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        made = mkdir(partial, 0777) == 0 || errno == EEXIST;
        *slash = '/';
    }
    // With its closing slash, the path is refused if it names a plain file.
    sb_result result = made && access(*path ? partial : path, X_OK) == 0 ? SB_OK : platform_error(error, path);
    memory_free(partial);
    return result;
}

path_kind platform_kind(const char *path, bool follow_links) {
    struct stat status;
    if ((follow_links ? stat : lstat)(path, &status) != 0)
        return PATH_KIND_NOTHING;
    return S_ISREG(status.st_mode) ? PATH_KIND_FILE : S_ISDIR(status.st_mode) ? PATH_KIND_FOLDER : PATH_KIND_OTHER;
}

void platform_list(const char *folder, void (*visit)(void *user, const char *name), void *user) {
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing && (entry = readdir(listing));)
        visit(user, entry->d_name);
    if (listing)
        closedir(listing);
}

const char *platform_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool platform_is_absolute(const char *path) {
    return *path == '/';
}

// Some file systems cannot sync at all, which is not a failure to write.
static bool sync_file(int descriptor) {
    return fsync(descriptor) == 0 || errno == EINVAL;
}

// Makes the file's name survive a power cut. The file is already in place, so a failure here is not reported.
static void sync_folder_of(const char *path) {
    char *copy = memory_strdup(path);
    int folder = copy ? open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        sync_file(folder);
        close(folder);
    }
    memory_free(copy);
}

FILE *platform_open(const char *path) {
    return fopen(path, "rbe");
}

FILE *platform_create(const char *path) {
    return fopen(path, "wbxe");
}

sb_result platform_measure(FILE *stream, const char *path, uint64_t *size, sb_error *error) {
    struct stat status;
    if (fstat(fileno(stream), &status) != 0)
        return platform_error(error, path);
    *size = (uint64_t)status.st_size;
    return S_ISREG(status.st_mode) ? SB_OK : error_set(error, SB_ERROR_IO, "%s: not a file", path);
}

int platform_read_byte(FILE *stream) {
    return getc_unlocked(stream);
}

bool platform_sync(FILE *stream) {
    return sync_file(fileno(stream));
}

bool platform_replace(const char *from, const char *to) {
    if (rename(from, to) != 0)
        return false;
    sync_folder_of(to);
    return true;
}

bool platform_remove(const char *path) {
    return remove(path) == 0;
}

sb_result platform_absolute_path(const char *path, char **absolute, sb_error *error) {
    char folder[PATH_MAX] = "";
    if (*path != '/' && !getcwd(folder, sizeof folder))
        return platform_error(error, path);
    if (memory_asprintf(absolute, "%s%s%s", folder, *folder ? "/" : "", path) >= 0)
        return SB_OK;
    *absolute = NULL;
    return error_memory(error);
}

sb_result platform_lock(locked_file *file, const char *path, sb_error *error) {
    bool missing = access(path, F_OK) != 0;
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return platform_error(error, path);
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
        *file = (locked_file){descriptor, true, missing};
        sync_folder_of(path);
        return SB_OK;
    }
    sb_result result = errno == EWOULDBLOCK ? error_set(error, SB_ERROR_BUSY, "%s: another program is writing it", path)
                                            : platform_error(error, path);
    close(descriptor);
    return result;
}

sb_result platform_lock_folder(locked_file *folder, const char *path, sb_error *error) {
    *folder = (locked_file){.descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    folder->open = folder->descriptor >= 0;
    if (!folder->open)
        return platform_error(error, path);
    if (flock(folder->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return SB_OK;
    platform_close(folder);
    return error_set(error, SB_ERROR_BUSY, "%s: another export is writing this folder", path);
}

// /tmp is often held in memory, and /var/tmp is not.
bool platform_open_scratch(locked_file *file) {
    const char *folder = getenv("TMPDIR");
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/spraybake-XXXXXX", folder && *folder ? folder : "/var/tmp");
    *file = (locked_file){.descriptor = mkostemp(name, O_CLOEXEC)};
    file->open = file->descriptor >= 0;
    if (file->open)
        unlink(name);
    return file->open;
}

FILE *platform_create_scratch(void) {
    locked_file file;
    FILE *stream = platform_open_scratch(&file) ? fdopen(file.descriptor, "w+b") : NULL;
    if (!stream)
        platform_close(&file);
    return stream;
}

bool platform_seek(FILE *stream, uint64_t offset) {
    return fseeko(stream, (off_t)offset, SEEK_SET) == 0;
}

static file_stamp stamp_of(const struct stat *status) {
    uint64_t changed = (uint64_t)status->st_ctim.tv_sec * 1000000000u + (uint64_t)status->st_ctim.tv_nsec;
    return (file_stamp){status->st_dev, status->st_ino, (uint64_t)status->st_size, changed};
}

file_stamp platform_stamp(const locked_file *file) {
    struct stat status;
    return file->open && fstat(file->descriptor, &status) == 0 ? stamp_of(&status) : (file_stamp){0};
}

file_stamp platform_stamp_path(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? stamp_of(&status) : (file_stamp){0};
}

bool platform_read_at(const locked_file *file, uint64_t offset, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        errno = EIO; // for a file that ends too soon
        ssize_t count = pread(file->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count <= 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool platform_write_tail(locked_file *file, uint64_t offset, const void *bytes, size_t size) {
    if (ftruncate(file->descriptor, (off_t)offset) != 0)
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(file->descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR) {
            int cause = errno;
            if (ftruncate(file->descriptor, (off_t)offset) == 0)
                errno = cause;
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool platform_sync_locked(const locked_file *file) {
    return sync_file(file->descriptor);
}

bool platform_unlock(locked_file *file) {
    bool synced = platform_sync_locked(file);
    return platform_close(file) && synced;
}

bool platform_close(locked_file *file) {
    bool closed = !file->open || close(file->descriptor) == 0;
    *file = (locked_file){0};
    return closed;
}
