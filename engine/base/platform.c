#include "base/platform.h"

#include "base/error.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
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

sb_result platform_error(sb_error *error, const char *path) {
    int cause = errno;
    sb_result code = cause == ENOENT ? SB_ERROR_NOT_FOUND : cause == ENOMEM ? SB_ERROR_MEMORY : SB_ERROR_IO;
    return error_set(error, code, "%s: %s", path, strerror(cause));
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

static sb_result read_stream(FILE *stream, const char *path, size_t limit, uint8_t **bytes, size_t *size,
                             sb_error *error) {
    struct stat status;
    if (fstat(fileno(stream), &status) != 0)
        return platform_error(error, path);
    if (!S_ISREG(status.st_mode))
        return error_set(error, SB_ERROR_IO, "%s: not a file", path);
    if ((uint64_t)status.st_size > limit)
        return error_set(error, SB_ERROR_LIMIT, "%s: larger than the limit of %zu bytes", path, limit);
    uint8_t *content = memory_alloc((size_t)status.st_size + 1);
    if (!content)
        return error_memory(error);
    *size = fread(content, 1, (size_t)status.st_size, stream);
    if (ferror(stream)) {
        memory_free(content);
        return platform_error(error, path);
    }
    content[*size] = 0;
    *bytes = content;
    return SB_OK;
}

sb_result platform_read_file(const char *path, size_t limit, uint8_t **bytes, size_t *size, sb_error *error) {
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return platform_error(error, path);
    sb_result result = read_stream(stream, path, limit, bytes, size, error);
    fclose(stream);
    return result;
}

sb_result platform_stage(staged_file *file, const char *path, sb_error *error) {
    *file = (staged_file){.path = memory_strdup(path)};
    for (int attempt = 0; file->path; attempt++) {
        char *name;
        if (memory_asprintf(&name, "%s.%d.part", path, attempt) < 0)
            break;
        file->stream = fopen(name, "wbxe");
        if (file->stream) {
            file->temporary = name;
            return SB_OK;
        }
        memory_free(name);
        if (errno != EEXIST)
            return platform_error(error, path);
    }
    return error_memory(error);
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

sb_result platform_seal(staged_file *file, sb_error *error) {
    bool written = fflush(file->stream) == 0 && !ferror(file->stream) && sync_file(fileno(file->stream));
    sb_result result = written ? SB_OK : platform_error(error, file->path);
    if (fclose(file->stream) != 0 && written)
        result = platform_error(error, file->path);
    file->stream = NULL;
    return result;
}

sb_result platform_commit(staged_file *file, sb_error *error) {
    if (file->stream)
        TRY(platform_seal(file, error));
    if (rename(file->temporary, file->path) != 0)
        return platform_error(error, file->path);
    sync_folder_of(file->path);
    memory_free(file->temporary);
    file->temporary = NULL;
    return SB_OK;
}

void platform_discard(staged_file *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        remove(file->temporary);
    memory_free(file->temporary);
    memory_free(file->path);
    *file = (staged_file){0};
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
