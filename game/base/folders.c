#include "base/folders.h"

#include "base/basics.h"
#include "common/assets.h"

#include <SDL_error.h>
#include <SDL_misc.h>
#include <SDL_rwops.h>
#include <SDL_timer.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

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
    const char *slash = strrchr(file, '/');
    return slash ? slash + 1 : file;
}

path path_stem(const char *file) {
    const char *name = path_name(file), *dot = strrchr(name, '.');
    return path_format("%.*s", dot && dot != name ? (int)(dot - name) : PATH_MAX, name);
}

path path_parent(const char *file) {
    path copy = path_format("%s", file);
    return path_format("%s", dirname(copy.text));
}

path path_resolved(const char *file) {
    path real, parent = path_parent(file);
    if (realpath(file, real.text))
        return real;
    if (!*path_name(file) || !strcmp(parent.text, file))
        return path_format("%s", file);
    parent = path_resolved(parent.text);
    return path_format("%s/%s", strcmp(parent.text, "/") ? parent.text : "", path_name(file));
}

const char *path_within(const char *file, const char *folder) {
    size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
    if (strncmp(file, folder, length) != 0 || (file[length] && file[length] != '/'))
        return NULL;
    return file + length + (file[length] == '/');
}

path path_short(const char *file) {
    const char *home = folders_home();
    return home[1] && path_within(file, home) ? path_format("~%s", file + strlen(home)) : path_format("%s", file);
}

bool path_has_extension(const char *file, const char *extensions) {
    const char *dot = strrchr(path_name(file), '.');
    return dot && strcasestr(extensions, path_format("%s.", dot).text);
}

path path_tag(const char *file) {
    return path_format("%.100s-%08x", path_stem(file).text, SDL_crc32(0, file, strlen(file)));
}

const char *folders_home(void) {
    const char *home = getenv("HOME");
    return home && *home ? home : "/";
}

path folders_get(folders_kind kind) {
    static const char *const variables[] = {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"};
    static const char *const defaults[] = {".local/share", ".config", ".cache"};
    const char *chosen = getenv(variables[kind]), *home = getenv("HOME");
    if (chosen && chosen[0] == '/')
        return path_format("%s/spraybake", chosen);
    return path_format("%s/%s/spraybake", home ? home : ".", defaults[kind]);
}

path folders_file(folders_kind kind, const char *name) {
    return path_format("%s/%s", folders_get(kind).text, name);
}

path folders_asset(const char *name) {
    return path_take(assets_path(name));
}

static mode_t mode_for(const char *folder) {
    for (folders_kind kind = FOLDERS_DATA; kind <= FOLDERS_CACHE; kind++) {
        path own = folders_get(kind);
        if (path_within(folder, own.text) || path_within(own.text, folder))
            return 0700;
    }
    return 0777;
}

sb_result folders_make(const char *folder, sb_error *error) {
    path parent = path_parent(folder);
    if (strcmp(parent.text, folder) != 0 && !folders_is_folder(parent.text))
        RETURN_IF_FAILED(folders_make(parent.text, error));
    if (folders_is_folder(folder) || mkdir(folder, mode_for(folder)) == 0 || errno == EEXIST)
        return SB_OK;
    return FAIL(error, SB_ERROR_IO, "%s: %s", folder, strerror(errno));
}

path folders_new_file(const char *folder, const char *extension) {
    char stamp[32];
    struct tm parts;
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y-%m-%d_%H-%M-%S", localtime_r(&now, &parts));
    path file = path_format("%s/%s%s", folder, stamp, extension);
    for (int copy = 2; folders_file_size(file.text) >= 0 && copy < 1000; copy++)
        file = path_format("%s/%s_%d%s", folder, stamp, copy, extension);
    return file;
}

path folders_make_temporary(void) {
    const char *chosen = getenv("TMPDIR");
    path folder = path_format("%s/spraybake-XXXXXX", chosen && *chosen ? chosen : "/var/tmp");
    return mkdtemp(folder.text) ? folder : (path){""};
}

int folders_lock(const char *folder) {
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    // A file system that has no locks is used without one.
    for (int tries = 0; lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; tries++) {
        if (tries == LOCK_TRIES) {
            close(lock);
            return -1;
        }
        SDL_Delay(10);
    }
    return lock;
}

void folders_unlock(int lock) {
    if (lock >= 0)
        close(lock);
}

bool folders_is_locked(const char *file) {
    int lock = open(file, O_RDONLY | O_CLOEXEC);
    bool locked = lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    folders_unlock(lock);
    return locked;
}

bool folders_is_folder(const char *file) {
    struct stat status;
    return stat(file, &status) == 0 && S_ISDIR(status.st_mode);
}

int64_t folders_file_size(const char *file) {
    struct stat status;
    return stat(file, &status) == 0 ? status.st_size : -1;
}

double folders_modified(const char *file) {
    struct stat status;
    return stat(file, &status) == 0 ? (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9 : 0;
}

static bool write_and_sync(const char *file, const void *bytes, size_t size) {
    FILE *stream = fopen(file, "wbe");
    if (!stream)
        return false;
    bool written = fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0 && fsync(fileno(stream)) == 0;
    return fclose(stream) == 0 && written;
}

sb_result folders_write(const char *file, const void *bytes, size_t size, sb_error *error) {
    path folder = path_parent(file), draft = path_format("%s.%d.new", file, getpid());
    RETURN_IF_FAILED(folders_make(folder.text, error));
    if (!write_and_sync(draft.text, bytes, size) || rename(draft.text, file) != 0) {
        FAIL(error, SB_ERROR_IO, "%s: %s", file, strerror(errno));
        remove(draft.text);
        return SB_ERROR_IO;
    }
    // The new name is on the disk only when its folder is.
    int descriptor = open(folder.text, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
    return SB_OK;
}

sb_result folders_read(const char *file, int64_t limit, uint8_t **bytes, size_t *size, sb_error *error) {
    if (folders_file_size(file) > limit)
        return FAIL(error, SB_ERROR_LIMIT, "%s is over the limit of %d MB", file, (int)(limit / 1000000));
    *bytes = SDL_LoadFile(file, size);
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

bool folders_link(const char *link, const char *target) {
    // If the game is killed, the old link or the new one is there.
    path draft = path_format("%s.%d.new", link, getpid());
    unlink(draft.text);
    bool made = symlink(target, draft.text) == 0 && rename(draft.text, link) == 0;
    unlink(draft.text);
    return made;
}

typedef struct file_count {
    const char *extensions;
    int count;
    path oldest;
    time_t oldest_time;
} file_count;

static void count_file(void *user, const char *file) {
    file_count *file_count = user;
    struct stat status;
    if (!path_has_extension(file, file_count->extensions) || stat(file, &status) != 0)
        return;
    if (file_count->count++ == 0 || status.st_mtime < file_count->oldest_time) {
        file_count->oldest = path_format("%s", file);
        file_count->oldest_time = status.st_mtime;
    }
}

void folders_prune(const char *folder, const char *extension, int keep) {
    path extensions = path_format("%s.", extension);
    file_count file_count;
    do {
        file_count = (struct file_count){.extensions = extensions.text};
        folders_list(folder, count_file, &file_count);
    } while (file_count.count > keep && unlink(file_count.oldest.text) == 0);
}

sb_result folders_reveal(const char *folder, sb_error *error) {
    char url[3 * PATH_MAX + 8] = "file://";
    path absolute = path_resolved(folder);
    for (const unsigned char *c = (const unsigned char *)absolute.text; *c; c++)
        SDL_strlcat(url,
                    (SDL_isalnum(*c) || strchr("/.-_", *c) ? path_format("%c", *c) : path_format("%%%02X", *c)).text,
                    sizeof url);
    return SDL_OpenURL(url) == 0 ? SB_OK
                                 : FAIL(error, SB_ERROR_IO, "%s cannot be shown: %s", absolute.text, SDL_GetError());
}

bool folders_list(const char *folder, void (*visit)(void *user, const char *file), void *user) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            visit(user, path_format("%s/%s", folder, entries[i]->d_name).text);
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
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
