#include "base/platform.h"

#include "base/error.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double platform_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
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

char *platform_find_entry(const char *folder, const char *name) {
    DIR *listing = opendir(folder);
    char *path = NULL;
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        if (strcasecmp(entry->d_name, name) != 0 || (path && strcmp(entry->d_name, name) != 0))
            continue;
        memory_free(path);
        if (memory_asprintf(&path, "%s/%s", folder, entry->d_name) < 0)
            path = NULL;
    }
    if (listing)
        closedir(listing);
    return path;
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

bool platform_sync(FILE *stream) {
    return sync_file(fileno(stream));
}

bool platform_replace(const char *from, const char *to) {
    if (rename(from, to) != 0)
        return false;
    sync_folder_of(to);
    return true;
}

void platform_remove(const char *path) {
    remove(path);
}

sb_result platform_lock(locked_file *file, const char *path, sb_error *error) {
    file->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file->descriptor < 0)
        return platform_error(error, path);
    if (flock(file->descriptor, LOCK_EX | LOCK_NB) == 0) {
        sync_folder_of(path);
        return SB_OK;
    }
    sb_result result = errno == EWOULDBLOCK ? error_set(error, SB_ERROR_BUSY, "%s: another program is writing it", path)
                                            : platform_error(error, path);
    close(file->descriptor);
    return result;
}

sb_result platform_lock_folder(locked_file *folder, const char *path, sb_error *error) {
    folder->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->descriptor < 0)
        return platform_error(error, path);
    if (flock(folder->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return SB_OK;
    close(folder->descriptor);
    return error_set(error, SB_ERROR_BUSY, "%s: another export is writing this folder", path);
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

bool platform_unlock(locked_file *file) {
    bool synced = sync_file(file->descriptor);
    return close(file->descriptor) == 0 && synced;
}
