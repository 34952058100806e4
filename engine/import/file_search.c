#include "import/file_search.h"

#include "base/array.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/platform.h"
#include "base/platform_paths.h"
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *file_search_base_name(const char *path) {
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

bool file_search_is_inside(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

// The real path, if that is a plain file in a place that is allowed.
static char *accept_path(const char *folder, const char *path, bool only_inside) {
    char *real = path ? platform_real_path(path) : NULL;
    if (real && platform_kind(real, true) == PATH_KIND_FILE && (!only_inside || file_search_is_inside(folder, real)))
        return real;
    memory_free(real);
    return NULL;
}

// Follows a relative path in any letter case.
static char *follow(const char *folder, const char *relative, bool only_inside) {
    char *path = memory_strdup(*folder ? folder : "/");
    while (path && *(relative += strspn(relative, "/\\"))) {
        size_t length = strcspn(relative, "/\\");
        char *step = memory_strndup(relative, length), *next = step ? platform_find_entry(path, step) : NULL;
        memory_free(step);
        memory_free(path);
        path = next;
        relative += length;
    }
    char *real = accept_path(folder, path, only_inside);
    memory_free(path);
    return real;
}

// Tries the whole name, then with one leading folder after another left off, then the folders where textures are kept.
static char *search(const char *folder, const char *name, bool only_inside) {
    static const char *const usual[] = {"textures", "../textures"};
    char *path = NULL;
    for (const char *rest = name; !path && rest; rest = strpbrk(rest + 1, "/\\"))
        path = follow(folder, rest, only_inside);
    if (!path && platform_is_absolute(name))
        path = accept_path(folder, name, only_inside);
    for (size_t i = 0; !path && i < COUNT_OF(usual); i++) {
        char relative[1024];
        snprintf(relative, sizeof relative, "%s/%s", usual[i], file_search_base_name(name));
        path = follow(folder, relative, only_inside);
    }
    return path;
}

static bool is_hex_digit(char c) {
    return c && strchr("0123456789abcdefABCDEF", c);
}

// Drops quotes, trailing blanks and URL escapes, in place.
static void unescape(char *name) {
    char *to = name;
    for (const char *from = name; *from; from++) {
        if (*from == '%' && is_hex_digit(from[1]) && is_hex_digit(from[2])) {
            *to++ = (char)strtol((char[]){from[1], from[2], 0}, NULL, 16);
            from += 2;
        } else if (*from != '"') {
            *to++ = *from;
        }
    }
    while (to > name && (to[-1] == ' ' || to[-1] == '\t'))
        to--;
    *to = 0;
}

char *file_search_find(const char *folder, const char *name, bool only_inside) {
    char *path = *name ? search(folder, name, only_inside) : NULL;
    char *plain = path ? NULL : text_as_utf8(name);
    if (plain) {
        unescape(plain);
        path = *plain && strcmp(plain, name) != 0 ? search(folder, plain, only_inside) : NULL;
    }
    memory_free(plain);
    return path;
}

sb_result file_search_open(file_content *file, const char *path, sb_error *error) {
    path_kind kind = platform_kind(path, true);
    if (kind != PATH_KIND_NOTHING)
        errno = kind == PATH_KIND_FOLDER ? EISDIR : ESPIPE;
    file->stream = kind == PATH_KIND_FILE ? platform_open(path) : NULL;
    if (!file->stream)
        return errno == ENOENT ? error_set(error, SB_ERROR_NOT_FOUND, "%s", strerror(errno))
                               : error_set(error, SB_ERROR_IO, "%s", strerror(errno));
    uint64_t size;
    sb_result result = platform_measure(file->stream, path, &size, error);
    if (result != SB_OK) {
        fclose(file->stream);
        file->stream = NULL;
        return result;
    }
    char mark[3];
    file->start = fread(mark, 3, 1, file->stream) == 1 && memcmp(mark, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    file->size = (size_t)size - (size_t)file->start;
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
