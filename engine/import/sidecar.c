#include "import/sidecar.h"

#include "base/array.h"
#include "base/platform.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *sidecar_base_name(const char *path) {
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    return name;
}

// Follows a relative path in any letter case.
static char *follow(const char *folder, const char *relative) {
    char *path = strdup(*folder ? folder : "/");
    while (path && *(relative += strspn(relative, "/\\"))) {
        size_t length = strcspn(relative, "/\\");
        char *step = strndup(relative, length), *next = step ? platform_find_entry(path, step) : NULL;
        free(step);
        free(path);
        path = next;
        relative += length;
    }
    if (path && is_file(path))
        return path;
    free(path);
    return NULL;
}

// Tries the whole name, then with one leading folder after another left off, then the folders where textures are kept.
static char *search(const char *folder, const char *name) {
    static const char *const usual[] = {"textures", "../textures"};
    char *path = NULL;
    for (const char *rest = name; !path && rest; rest = strpbrk(rest + 1, "/\\"))
        path = follow(folder, rest);
    if (!path && *name == '/' && is_file(name))
        path = strdup(name);
    for (size_t i = 0; !path && i < COUNT_OF(usual); i++) {
        char relative[1024];
        snprintf(relative, sizeof relative, "%s/%s", usual[i], sidecar_base_name(name));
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

char *sidecar_find(const char *folder, const char *name) {
    char *path = *name ? search(folder, name) : NULL;
    char *plain = path ? NULL : text_as_utf8(name);
    if (plain) {
        unescape(plain);
        path = *plain && strcmp(plain, name) != 0 ? search(folder, plain) : NULL;
    }
    free(plain);
    return path;
}

bool sidecar_open(sidecar_stream *file, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    errno = S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
    file->stream = S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file->stream)
        return false;
    char mark[3];
    file->start = fread(mark, 3, 1, file->stream) == 1 && memcmp(mark, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    file->size = (size_t)(status.st_size - file->start);
    fseek(file->stream, file->start, SEEK_SET);
    return true;
}

typedef struct open_file {
    struct aiFile calls;
    sidecar_stream content;
} open_file;

static sidecar_stream *content_of(struct aiFile *file) {
    return &((open_file *)file)->content;
}

static size_t read_file(struct aiFile *file, char *to, size_t size, size_t count) {
    return fread(to, size, count, content_of(file)->stream);
}

static size_t tell_file(struct aiFile *file) {
    return (size_t)(ftell(content_of(file)->stream) - content_of(file)->start);
}

static size_t measure_file(struct aiFile *file) {
    return content_of(file)->size;
}

static enum aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    size_t from = origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? tell_file(file) : measure_file(file);
    bool moved = fseek(content_of(file)->stream, content_of(file)->start + (long)(from + offset), SEEK_SET) == 0;
    return moved ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    fclose(content_of(file)->stream);
    free(file);
}

static struct aiFile *open_for_assimp(struct aiFileIO *io, const char *path, const char *mode) {
    (void)mode;
    sidecar_files *files = (sidecar_files *)io;
    open_file *file = malloc(sizeof *file);
    if (!file)
        return NULL;
    file->calls = (struct aiFile){
        .ReadProc = read_file, .TellProc = tell_file, .FileSizeProc = measure_file, .SeekProc = seek_file};
    char *found = is_file(path) ? NULL : sidecar_find(files->source->folder, path);
    bool opened = sidecar_open(&file->content, found ? found : path);
    free(found);
    // If a library is missing, assimp goes on to try one that is named after the model.
    if (opened)
        *files->missing = 0;
    else if (!*files->missing && files->source->format == SOURCE_OBJ)
        snprintf(files->missing, sizeof files->missing, "%s", sidecar_base_name(path));
    if (opened)
        return &file->calls;
    free(file);
    return NULL;
}

void sidecar_start(sidecar_files *files, const model_file *source) {
    *files = (sidecar_files){.io = {.OpenProc = open_for_assimp, .CloseProc = close_file}, .source = source};
}

void sidecar_warn(const sidecar_files *files) {
    if (*files->missing)
        error_warn(files->source->warner, "%s: the material library %s is missing", files->source->path,
                   files->missing);
}
