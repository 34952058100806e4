#include "common/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

const char system_gl_advice[] = "Update the graphics driver, or set LIBGL_ALWAYS_SOFTWARE=1 to draw on the processor";

const char system_ffmpeg_advice[] = "Install the package ffmpeg";

void system_start(void) {
    signal(SIGXFSZ, SIG_IGN);
}

void system_on_interrupt(void (*handler)(int number)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void hang_up(int number) {
    raise(SIGTERM);
}

void system_end_on_hang_up(void) {
    signal(SIGHUP, hang_up);
}

bool system_has_terminal(void) {
    return isatty(STDERR_FILENO);
}

bool system_from_desktop(void) {
    return getenv("GIO_LAUNCHED_DESKTOP_FILE") || getenv("DESKTOP_STARTUP_ID");
}

double system_peak_memory(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024;
}

size_t system_root_length(const char *path) {
    return *path == '/';
}

bool system_is_absolute(const char *path) {
    return *path == '/';
}

const char *system_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool system_real_path(const char *path, char real[SYSTEM_PATH_SIZE]) {
    return realpath(path, real) != NULL;
}

bool system_program_path(char path[SYSTEM_PATH_SIZE]) {
    return system_read_link("/proc/self/exe", path);
}

uint32_t system_drives(void) {
    return 0;
}

// By the XDG rules.
void system_user_folder(system_folder kind, char path[SYSTEM_PATH_SIZE]) {
    static const char *const variables[] = {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "HOME"};
    static const char *const defaults[] = {".local/share", ".config", ".cache"};
    const char *chosen = getenv(variables[kind]), *home = getenv("HOME");
    if (kind == SYSTEM_HOME)
        snprintf(path, SYSTEM_PATH_SIZE, "%s", home && *home ? home : "/");
    else if (chosen && chosen[0] == '/')
        snprintf(path, SYSTEM_PATH_SIZE, "%s", chosen);
    else
        snprintf(path, SYSTEM_PATH_SIZE, "%s/%s", home ? home : ".", defaults[kind]);
}

bool system_make_folder(const char *path, bool for_user_alone) {
    return mkdir(path, for_user_alone ? 0700 : 0777) == 0;
}

bool system_make_temporary_folder(char path[SYSTEM_PATH_SIZE]) {
    const char *chosen = getenv("TMPDIR");
    snprintf(path, SYSTEM_PATH_SIZE, "%s/spraybake-XXXXXX", chosen && *chosen ? chosen : "/var/tmp");
    return mkdtemp(path) != NULL;
}

bool system_list(const char *folder, void (*visit)(void *user, const char *name), void *user) {
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (entry->d_name[0] != '.')
            visit(user, entry->d_name);
    closedir(listing);
    return true;
}

system_file system_describe(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (system_file){.size = -1};
    return (system_file){S_ISDIR(status.st_mode), status.st_size,
                         (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9};
}

bool system_remove(const char *path) {
    return remove(path) == 0;
}

// Puts the draft in the file's place if it is whole, or else deletes it.
static bool settle(bool whole, const char *draft, const char *path) {
    if (!whole || rename(draft, path) != 0) {
        int cause = errno;
        remove(draft);
        errno = cause;
        return false;
    }
    return true;
}

bool system_write_file(const char *path, const void *bytes, size_t size) {
    char name[SYSTEM_PATH_SIZE];
    snprintf(name, sizeof name, "%s.%d.new", path, getpid());
    FILE *stream = fopen(name, "wbe");
    if (!stream)
        return false;
    bool written = fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0 && fsync(fileno(stream)) == 0;
    if (!settle(fclose(stream) == 0 && written, name, path))
        return false;
    // The new name is on the disk only when its folder is.
    snprintf(name, sizeof name, "%.*s.", (int)(system_file_name(path) - path), path);
    int folder = open(name, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

bool system_make_draft(const char *path, char draft[SYSTEM_PATH_SIZE]) {
    errno = ENAMETOOLONG;
    if (snprintf(draft, SYSTEM_PATH_SIZE, "%s.%d.new", path, getpid()) >= SYSTEM_PATH_SIZE)
        return false;
    FILE *stream = fopen(draft, "wbe");
    return stream && fclose(stream) == 0;
}

bool system_settle_draft(const char *draft, const char *path) {
    int file = open(draft, O_WRONLY | O_CLOEXEC);
    bool synced = file >= 0 && fsync(file) == 0;
    return file >= 0 && settle(close(file) == 0 && synced, draft, path);
}

// If the program is killed, the old link or the new one is there.
bool system_write_link(const char *link, const char *target) {
    char draft[SYSTEM_PATH_SIZE];
    snprintf(draft, sizeof draft, "%s.%d.new", link, getpid());
    unlink(draft);
    return settle(symlink(target, draft) == 0, draft, link);
}

bool system_read_link(const char *link, char target[SYSTEM_PATH_SIZE]) {
    ssize_t length = readlink(link, target, SYSTEM_PATH_SIZE - 1);
    target[length > 0 ? length : 0] = 0;
    return length > 0;
}

int system_lock_folder(const char *folder) {
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return lock;
    close(lock);
    errno = EWOULDBLOCK;
    return -1;
}

void system_unlock(int lock) {
    if (lock >= 0)
        close(lock);
}

// A file is locked as a folder is.
bool system_is_locked(const char *file) {
    int lock = system_lock_folder(file);
    system_unlock(lock);
    return lock < 0 && errno == EWOULDBLOCK;
}
