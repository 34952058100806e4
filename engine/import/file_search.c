#include "import/file_search.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *file_search_base_name(const char *path) {
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

// Follows a relative path in any letter case.
static char *follow(const char *folder, const char *relative) {
    char *path = memory_strdup(*folder ? folder : "/");
    while (path && *(relative += strspn(relative, "/\\"))) {
        size_t length = strcspn(relative, "/\\");
        char *step = memory_strndup(relative, length), *next = step ? platform_find_entry(path, step) : NULL;
        memory_free(step);
        memory_free(path);
        path = next;
        relative += length;
    }
    if (path && is_file(path))
        return path;
    memory_free(path);
    return NULL;
}

// Tries the whole name, then with one leading folder after another left off, then the folders where textures are kept.
static char *search(const char *folder, const char *name) {
    static const char *const usual[] = {"textures", "../textures"};
    char *path = NULL;
    for (const char *rest = name; !path && rest; rest = strpbrk(rest + 1, "/\\"))
        path = follow(folder, rest);
    if (!path && *name == '/' && is_file(name))
        path = memory_strdup(name);
    for (size_t i = 0; !path && i < COUNT_OF(usual); i++) {
        char relative[1024];
        snprintf(relative, sizeof relative, "%s/%s", usual[i], file_search_base_name(name));
        path = follow(folder, relative);
    }
    return path;
}

// Drops quotes, trailing blanks and URL escapes, in place.
static void unescape(char *text) {
    char *to = text;
    for (const char *from = text; *from; from++) {
        if (*from == '%' && isxdigit((uint8_t)from[1]) && isxdigit((uint8_t)from[2])) {
            *to++ = (char)strtol((char[]){from[1], from[2], 0}, NULL, 16);
            from += 2;
        } else if (*from != '"') {
            *to++ = *from;
        }
    }
    while (to > text && isblank((uint8_t)to[-1]))
        to--;
    *to = 0;
}

char *file_search_find(const char *folder, const char *name) {
    char *path = *name ? search(folder, name) : NULL;
    char *plain = path ? NULL : text_as_utf8(name);
    if (plain) {
        unescape(plain);
        path = *plain && strcmp(plain, name) != 0 ? search(folder, plain) : NULL;
    }
    memory_free(plain);
    return path;
}

sb_result file_search_open(file_content *file, const char *path, sb_error *error) {
    struct stat status;
    file->stream = NULL;
    if (stat(path, &status) == 0) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
        file->stream = S_ISREG(status.st_mode) ? platform_open(path) : NULL;
    }
    if (!file->stream)
        return errno == ENOENT ? error_set(error, SB_ERROR_NOT_FOUND, "%s", strerror(errno))
                               : error_set(error, SB_ERROR_IO, "%s", strerror(errno));
    char mark[3];
    file->start = fread(mark, 3, 1, file->stream) == 1 && memcmp(mark, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    file->size = (size_t)(status.st_size - file->start);
    fseek(file->stream, file->start, SEEK_SET);
    return SB_OK;
}

static sb_result read_content(const file_content *file, uint8_t **bytes, sb_error *error) {
    if (file->size > FILE_SEARCH_MAX_BYTES)
        return error_set(error, SB_ERROR_LIMIT, "it has %zu bytes; the limit is 4 GiB", file->size);
    uint8_t *read = memory_alloc(file->size + 1);
    if (!read)
        return error_memory(error);
    if (fread(read, 1, file->size, file->stream) != file->size) {
        memory_free(read);
        return error_set(error, SB_ERROR_IO, "it could not be read to its end");
    }
    read[file->size] = 0;
    *bytes = read;
    return SB_OK;
}

sb_result file_search_read(const char *path, uint8_t **bytes, size_t *size, sb_error *error) {
    file_content file;
    TRY(file_search_open(&file, path, error));
    sb_result result = read_content(&file, bytes, error);
    *size = file.size;
    fclose(file.stream);
    return result;
}
