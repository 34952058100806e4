// The parts that are the same on every system.
#include "base/platform.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

#include <errno.h>

sb_result platform_error(sb_error *error, const char *path) {
    int cause = errno;
    sb_result code = cause == ENOENT ? SB_ERROR_NOT_FOUND : cause == ENOMEM ? SB_ERROR_MEMORY : SB_ERROR_IO;
    return error_set(error, code, "%s: %s", path, strerror(cause));
}

static sb_result read_stream(FILE *stream, const char *path, size_t limit, uint8_t **bytes, size_t *size,
                             sb_error *error) {
    uint64_t length;
    TRY(platform_measure(stream, path, &length, error));
    if (length > limit)
        return error_set(error, SB_ERROR_LIMIT, "%s: larger than the limit of %zu bytes", path, limit);
    uint8_t *content = memory_alloc((size_t)length + 1);
    if (!content)
        return error_memory(error);
    *size = fread(content, 1, (size_t)length, stream);
    if (ferror(stream)) {
        memory_free(content);
        return platform_error(error, path);
    }
    content[*size] = 0;
    *bytes = content;
    return SB_OK;
}

sb_result platform_read_file(const char *path, size_t limit, uint8_t **bytes, size_t *size, sb_error *error) {
    FILE *stream = platform_open(path);
    if (!stream)
        return platform_error(error, path);
    sb_result result = read_stream(stream, path, limit, bytes, size, error);
    fclose(stream);
    return result;
}

typedef struct entry_search {
    const char *folder, *name;
    char *path;
} entry_search;

// An entry of just that name wins over the others.
static void consider_entry(void *user, const char *name) {
    entry_search *search = user;
    if (!text_equal_any_case(name, search->name) || (search->path && strcmp(name, search->name) != 0))
        return;
    memory_free(search->path);
    if (memory_asprintf(&search->path, "%s/%s", search->folder, name) < 0)
        search->path = NULL;
}

char *platform_find_entry(const char *folder, const char *name) {
    entry_search search = {folder, name, NULL};
    platform_list(folder, consider_entry, &search);
    return search.path;
}

sb_result platform_stage(staged_file *file, const char *path, sb_error *error) {
    *file = (staged_file){.path = memory_strdup(path)};
    for (int attempt = 0; file->path; attempt++) {
        char *name;
        if (memory_asprintf(&name, "%s.%d.part", path, attempt) < 0)
            break;
        file->stream = platform_create(name);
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

sb_result platform_seal(staged_file *file, sb_error *error) {
    bool written = fflush(file->stream) == 0 && !ferror(file->stream) && platform_sync(file->stream);
    sb_result result = written ? SB_OK : platform_error(error, file->path);
    if (fclose(file->stream) != 0 && written)
        result = platform_error(error, file->path);
    file->stream = NULL;
    return result;
}

sb_result platform_commit(staged_file *file, sb_error *error) {
    if (file->stream)
        TRY(platform_seal(file, error));
    if (!platform_replace(file->temporary, file->path))
        return platform_error(error, file->path);
    memory_free(file->temporary);
    file->temporary = NULL;
    return SB_OK;
}

void platform_discard(staged_file *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        platform_remove(file->temporary);
    memory_free(file->temporary);
    memory_free(file->path);
    *file = (staged_file){0};
}
