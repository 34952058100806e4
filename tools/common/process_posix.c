#include "common/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define NICENESS 10

// With an `input` of -1 the program is a path, and shares this one's stdin.
static bool spawn(process *process, const char *const *arguments, int input) {
    int ends[2];
    pid_t child = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    if (input >= 0)
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    int cause =
        (input >= 0 ? posix_spawnp : posix_spawn)(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        errno = cause;
        return false;
    }
    *process = (struct process){child, ends[0], 0, false};
    return true;
}

bool process_start(process *process, const char *const *arguments) {
    if (!spawn(process, arguments, -1))
        return false;
    fcntl((int)process->pipe, F_SETFL, O_NONBLOCK);
    setpriority(PRIO_PROCESS, (id_t)process->handle, getpriority(PRIO_PROCESS, 0) + NICENESS);
    return true;
}

bool process_start_fed(process *process, const char *const *arguments) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    signal(SIGPIPE, SIG_IGN);
    bool started = spawn(process, arguments, ends[0]);
    int cause = errno;
    close(ends[0]);
    if (started)
        *process = (struct process){process->handle, process->pipe, ends[1], true};
    else
        close(ends[1]);
    errno = cause;
    return started;
}

bool process_write(const process *process, const void *bytes, size_t size) {
    for (size_t sent = 0; sent < size;) {
        ssize_t count = write((int)process->input, (const char *)bytes + sent, size - sent);
        if (count < 0 && errno != EINTR)
            return false;
        sent += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

void process_end_input(const process *process) {
    close((int)process->input);
}

process_state process_read(const process *process, char *byte) {
    ssize_t got = read((int)process->pipe, byte, 1);
    return got > 0 ? PROCESS_BYTE : got < 0 && (errno == EAGAIN || errno == EINTR) ? PROCESS_SILENT : PROCESS_ENDED;
}

void process_stop(const process *process) {
    kill((pid_t)process->handle, SIGTERM);
    fcntl((int)process->pipe, F_SETFL, 0);
}

bool process_finish(process *process, const char **crash) {
    int status = 0;
    close((int)process->pipe);
    while (waitpid((pid_t)process->handle, &status, 0) < 0 && errno == EINTR)
        continue;
    process->handle = 0;
    *crash = WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : NULL;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

bool process_run_apart(bool (*work)(void *user, char *text, size_t size), void *user, char *text, size_t size) {
    int ends[2];
    process child = {.handle = pipe(ends) == 0 ? fork() : -1};
    if (child.handle < 0)
        return false;
    if (child.handle == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        exit(work(user, text, size) && dprintf(ends[1], "%s", text) > 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(ends[1]);
    child.pipe = ends[0];
    size_t length = 0;
    while (length + 1 < size && process_read(&child, text + length) == PROCESS_BYTE)
        length++;
    text[length] = 0;
    const char *crash;
    return process_finish(&child, &crash);
}
