#include "base/folders.h"

#include "base/basics.h"
#include "common/assets.h"

#include <SDL_error.h>
#include <SDL_misc.h>
#include <SDL_timer.h>
#include <errno.h>
#include <time.h>

#define LOCK_TRIES 200 // 10 ms apart

path path_format(const char *format, ...) {
    path made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

path path_take(char *text) {
    path taken = path_format("%s", text ? text : "");
    free(text);
    return taken;
}

const char *path_name(const char *file) {
    return system_file_name(file);
}

path path_stem(const char *file) {
    const char *name = path_name(file), *dot = strrchr(name, '.');
    return path_format("%.*s", dot && dot != name ? (int)(dot - name) : SYSTEM_PATH_SIZE, name);
}

// Without the slashes at its end, unless they are the root's.
static path trim(path file) {
    size_t root = system_root_length(file.text);
    for (size_t end = strlen(file.text); end > root && !*path_name(file.text);)
        file.text[--end] = 0;
    return file;
}

path path_parent(const char *file) {
    path whole = trim(path_format("%s", file));
    size_t root = system_root_length(file), end = (size_t)(path_name(whole.text) - whole.text);
    whole.text[SDL_max(root, end)] = 0;
    return whole.text[0] ? trim(whole) : (path){"."};
}

path path_join(const char *folder, const char *name) {
    return system_is_absolute(name) ? path_format("%s", name)
                                    : path_format("%s%s%s", folder, *path_name(folder) ? "/" : "", name);
}

path path_resolved(const char *file) {
    path real, parent = path_parent(file);
    if (system_real_path(file, real.text))
        return real;
    if (!*path_name(file) || !strcmp(parent.text, file))
        return path_format("%s", file);
    return path_join(path_resolved(parent.text).text, path_name(file));
}

const char *path_within(const char *file, const char *folder) {
    size_t length = strlen(folder) - (*folder && !*path_name(folder));
    if (strncmp(file, folder, length) != 0 || (file[length] && file[length] != '/'))
        return NULL;
    return file + length + (file[length] == '/');
}

path path_short(const char *file) {
    path home = folders_home();
    return home.text[1] && path_within(file, home.text) ? path_format("~%s", file + strlen(home.text))
                                                        : path_format("%s", file);
}

bool path_has_extension(const char *file, const char *extensions) {
    const char *dot = strrchr(path_name(file), '.');
    path wanted = path_format("%s.", dot ? dot : "");
    return dot && strstr(extensions, SDL_strlwr(wanted.text));
}

path path_tag(const char *file) {
    return path_format("%.100s-%08x", path_stem(file).text, SDL_crc32(0, file, strlen(file)));
}

path folders_home(void) {
    path home;
    system_user_folder(SYSTEM_HOME, home.text);
    return home;
}

path folders_get(folders_kind kind) {
    path folder;
    system_user_folder((system_folder)kind, folder.text);
    return path_format("%s/spraybake", folder.text);
}

path folders_file(folders_kind kind, const char *name) {
    return path_format("%s/%s", folders_get(kind).text, name);
}

path folders_asset(const char *name) {
    return path_take(assets_path(name));
}

static bool is_private(const char *folder) {
    for (folders_kind kind = FOLDERS_DATA; kind <= FOLDERS_CACHE; kind++) {
        path own = folders_get(kind);
        if (path_within(folder, own.text) || path_within(own.text, folder))
            return true;
    }
    return false;
}

sb_result folders_make(const char *folder, sb_error *error) {
    path parent = path_parent(folder);
    if (strcmp(parent.text, folder) != 0 && !folders_is_folder(parent.text))
        RETURN_IF_FAILED(folders_make(parent.text, error));
    if (folders_is_folder(folder) || system_make_folder(folder, is_private(folder)) || errno == EEXIST)
        return SB_OK;
    return FAIL(error, SB_ERROR_IO, "%s: %s", folder, strerror(errno));
}

path folders_new_file(const char *folder, const char *extension) {
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y-%m-%d_%H-%M-%S", localtime(&now));
    path file = path_format("%s/%s%s", folder, stamp, extension);
    for (int copy = 2; folders_file_size(file.text) >= 0 && copy < 1000; copy++)
        file = path_format("%s/%s_%d%s", folder, stamp, copy, extension);
    return file;
}

path folders_make_temporary(void) {
    path folder;
    return system_make_temporary_folder(folder.text) ? folder : (path){""};
}

int folders_lock(const char *folder) {
    int lock;
    for (int tries = 0; (lock = system_lock_folder(folder)) < 0 && errno == EWOULDBLOCK && tries < LOCK_TRIES; tries++)
        SDL_Delay(10);
    return lock;
}

bool folders_is_folder(const char *file) {
    return system_describe(file).is_folder;
}

int64_t folders_file_size(const char *file) {
    return system_describe(file).size;
}

double folders_modified(const char *file) {
    return system_describe(file).modified;
}

sb_result folders_write(const char *file, const void *bytes, size_t size, sb_error *error) {
    RETURN_IF_FAILED(folders_make(path_parent(file).text, error));
    return system_write_file(file, bytes, size) ? SB_OK : FAIL(error, SB_ERROR_IO, "%s: %s", file, strerror(errno));
}

// On Windows, SDL_LoadFile cannot read a file that a recorder has open.
sb_result folders_read(const char *file, int64_t limit, uint8_t **bytes, size_t *size, sb_error *error) {
    system_file found = system_describe(file);
    if (found.size > limit)
        return FAIL(error, SB_ERROR_LIMIT, "%s is over the limit of %d MB", file, (int)(limit / 1000000));
    FILE *stream = found.size >= 0 && !found.is_folder ? fopen(file, "rb") : NULL;
    *bytes = stream ? SDL_calloc((size_t)found.size + 1, 1) : NULL;
    *size = *bytes ? fread(*bytes, 1, (size_t)found.size, stream) : 0;
    if (*bytes && ferror(stream)) {
        SDL_free(*bytes);
        *bytes = NULL;
    }
    if (stream)
        fclose(stream);
    return *bytes ? SB_OK : FAIL(error, SB_ERROR_IO, "%s cannot be read", file);
}

sb_result folders_copy(const char *from, const char *to, sb_error *error) {
    uint8_t *bytes = NULL;
    size_t size = 0;
    RETURN_IF_FAILED(folders_read(from, INT64_MAX, &bytes, &size, error));
    sb_result result = folders_write(to, bytes, size, error);
    SDL_free(bytes);
    return result;
}

path folders_follow(const char *link) {
    path target;
    if (!system_read_link(link, target.text))
        return (path){""};
    return path_resolved(system_root_length(target.text) ? target.text
                                                         : path_join(path_parent(link).text, target.text).text);
}

typedef struct file_count {
    const char *extensions;
    int count;
    path oldest;
    double oldest_time;
} file_count;

static void count_file(void *user, const char *file) {
    file_count *file_count = user;
    system_file found = system_describe(file);
    if (!path_has_extension(file, file_count->extensions) || found.size < 0)
        return;
    if (file_count->count++ == 0 || found.modified < file_count->oldest_time) {
        file_count->oldest = path_format("%s", file);
        file_count->oldest_time = found.modified;
    }
}

void folders_prune(const char *folder, const char *extension, int keep) {
    path extensions = path_format("%s.", extension);
    file_count file_count;
    do {
        file_count = (struct file_count){.extensions = extensions.text};
        folders_list(folder, count_file, &file_count);
    } while (file_count.count > keep && system_remove(file_count.oldest.text));
}

sb_result folders_reveal(const char *folder, sb_error *error) {
    char url[3 * SYSTEM_PATH_SIZE + 8];
    path absolute = path_resolved(folder);
    SDL_strlcpy(url, absolute.text[0] == '/' ? "file://" : "file:///", sizeof url);
    for (const unsigned char *c = (const unsigned char *)absolute.text; *c; c++)
        SDL_strlcat(url,
                    (SDL_isalnum(*c) || strchr("/.-_:", *c) ? path_format("%c", *c) : path_format("%%%02X", *c)).text,
                    sizeof url);
    return SDL_OpenURL(url) == 0 ? SB_OK
                                 : FAIL(error, SB_ERROR_IO, "%s cannot be shown: %s", absolute.text, SDL_GetError());
}

typedef struct name_list {
    char **names;
    size_t count;
} name_list;

static void add_name(void *user, const char *name) {
    name_list *list = user;
    char **names = realloc(list->names, (list->count + 1) * sizeof *names);
    if (names && ((list->names = names)[list->count] = strdup(name)))
        list->count++;
}

// Where two names part within a run of digits, the shorter run comes first.
static int natural_order(const void *first, const void *second) {
    const char *a = *(char *const *)first, *b = *(char *const *)second;
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    int digits_a = (int)strspn(a + same, "0123456789"), digits_b = (int)strspn(b + same, "0123456789");
    bool in_number = (digits_a && digits_b) || (same > 0 && SDL_isdigit(a[same - 1]));
    return in_number && digits_a != digits_b ? digits_a - digits_b : strcmp(a, b);
}

bool folders_list(const char *folder, void (*visit)(void *user, const char *file), void *user) {
    name_list list = {0};
    bool read = system_list(folder, add_name, &list);
    if (list.count)
        qsort(list.names, list.count, sizeof *list.names, natural_order);
    for (size_t i = 0; i < list.count; i++) {
        visit(user, path_join(folder, list.names[i]).text);
        free(list.names[i]);
    }
    free(list.names);
    return read;
}

void folders_add_recent(folders_recent *recent, const char *folder) {
    path added = path_resolved(folder), own = path_resolved(folders_get(FOLDERS_DATA).text);
    if (path_within(added.text, own.text) || !folders_is_folder(added.text))
        return;
    int found = 0;
    while (found < recent->count && strcmp(recent->items[found].text, added.text) != 0)
        found++;
    if (found == FOLDERS_MAX_RECENT)
        found--;
    else if (found == recent->count)
        recent->count++;
    memmove(recent->items + 1, recent->items, (size_t)found * sizeof added);
    recent->items[0] = added;
}
