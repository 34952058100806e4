#include "base/platform_child.h"

#include "base/error.h"
#include "base/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// dladdr would give the path as it was spelled, which may be relative, or a link in another folder.
static bool find_beside_code(const char *name, char path[PATH_MAX]) {
    FILE *maps = platform_open("/proc/self/maps");
    uintptr_t code = (uintptr_t)find_beside_code;
    char line[PATH_MAX + 128], *rest;
    bool found = false;
    while (maps && !found && fgets(line, sizeof line, maps))
        found = strtoull(line, &rest, 16) <= code && code < strtoull(rest + 1, NULL, 16) && strchr(line, '/');
    if (maps)
        fclose(maps);
    const char *folder = found ? strchr(line, '/') : NULL;
    return folder && snprintf(path, PATH_MAX, "%.*s/%s", (int)(strrchr(folder, '/') - folder), folder, name) < PATH_MAX;
}

// A socket is used for both ways, since a write to a pipe that is closed would raise SIGPIPE in the host.
static ssize_t send_all(void *stream, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = send(fileno(stream), bytes + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return 0;
        done += count > 0 ? (size_t)count : 0;
    }
    return (ssize_t)size;
}

// The host's signals may interrupt it.
static ssize_t receive(void *stream, char *bytes, size_t size) {
    ssize_t count;
    while ((count = recv(fileno(stream), bytes, size, 0)) < 0 && errno == EINTR)
        continue;
    return count;
}

static int close_socket(void *stream) {
    return fclose(stream);
}

// The child prints nowhere, and is in a group of its own, so that Ctrl+C is for the host alone. Returns an errno.
static int spawn(char *path, int socket, pid_t *process) {
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int cause = posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO) ||
                        posix_spawn_file_actions_adddup2(&files, socket, STDOUT_FILENO) ||
                        posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0)
                    ? ENOMEM
                    : posix_spawn(process, path, &files, &attributes, (char *[]){path, NULL}, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

// Takes the descriptor.
static bool open_streams(child_process *child, int descriptor) {
    FILE *socket = fdopen(descriptor, "r+");
    if (!socket) {
        close(descriptor);
        return false;
    }
    if (!(child->output = fopencookie(socket, "r", (cookie_io_functions_t){.read = receive, .close = close_socket}))) {
        fclose(socket);
        return false;
    }
    if (!(child->input = fopencookie(socket, "w", (cookie_io_functions_t){.write = send_all})))
        fclose(child->output);
    return child->input != NULL;
}

sb_result platform_child_start(child_process *child, const char *name, sb_error *error) {
    char path[PATH_MAX];
    int ends[2];
    if (!find_beside_code(name, path))
        return error_set(error, SB_ERROR_NOT_FOUND, "%s: the library's folder is not known", name);
    if (access(path, X_OK) != 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return platform_error(error, path);
    if (!open_streams(child, ends[0])) {
        close(ends[1]);
        return error_memory(error);
    }
    pid_t process = 0;
    int cause = spawn(path, ends[1], &process);
    close(ends[1]);
    child->handle = process;
    if (cause == 0)
        return SB_OK;
    fclose(child->input);
    fclose(child->output);
    errno = cause;
    return platform_error(error, path);
}

child_end platform_child_finish(child_process *child) {
    pid_t process = (pid_t)child->handle;
    int status = 0;
    // A host that collects every child may have done so, and then the number may be another process's.
    if (waitpid(process, &status, WNOHANG) == 0) {
        kill(process, SIGKILL);
        while (waitpid(process, &status, 0) < 0 && errno == EINTR)
            continue;
    }
    fclose(child->input);
    fclose(child->output);
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    return code == CHILD_OUT_OF_TIME || code == CHILD_OUT_OF_MEMORY ? (child_end)code : CHILD_ENDED;
}

static _Atomic double allowed_seconds, allowed_bytes;

void platform_child_allow(double seconds, double bytes) {
    double machine = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    allowed_seconds = allowed_seconds + seconds;
    allowed_bytes = fmin(allowed_bytes + bytes, 0.75 * machine);
}

// It allocates nothing, as the heap may be damaged.
static double resident_bytes(int statm) {
    char text[100] = "";
    const char *second = pread(statm, text, sizeof text - 1, 0) > 0 ? strchr(text, ' ') : NULL;
    return second ? (double)strtoull(second, NULL, 10) * (double)sysconf(_SC_PAGESIZE) : 0;
}

// Processor time is the same on a busy machine. A child that is stuck without using any gets ten times as long.
static void *watch(void *unused) {
    enum { TICKS_A_SECOND = 50 };
    int statm = open("/proc/self/statm", O_RDONLY);
    struct pollfd parent = {.fd = STDIN_FILENO};
    for (long ticks = 0; poll(&parent, 1, 1000 / TICKS_A_SECOND) <= 0; ticks++) {
        if ((double)clock() / CLOCKS_PER_SEC > allowed_seconds || (double)ticks / TICKS_A_SECOND > 10 * allowed_seconds)
            _Exit(CHILD_OUT_OF_TIME);
        if (resident_bytes(statm) > allowed_bytes)
            _Exit(CHILD_OUT_OF_MEMORY);
    }
    _Exit(EXIT_FAILURE);
}

void platform_child_begin(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

bool platform_child_watch(double seconds, double bytes) {
    platform_child_allow(seconds, bytes);
    pthread_t thread;
    return platform_start_thread(&thread, watch, NULL);
}
