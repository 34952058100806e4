#include "session/cli_job.h"

#include "base/basics.h"

#include <SDL_filesystem.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define TOOL "spraybake-cli"
#define MAX_ARGUMENTS 48
#define NICENESS 10

// Returns 0 or an errno.
static int spawn(cli_job *job, const char **arguments) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    int cause = posix_spawn(&job->process, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    job->pipe = ends[0];
    if (cause) {
        close(job->pipe);
        job->process = 0;
        return cause;
    }
    fcntl(job->pipe, F_SETFL, O_NONBLOCK);
    setpriority(PRIO_PROCESS, (id_t)job->process, getpriority(PRIO_PROCESS, 0) + NICENESS);
    return 0;
}

sb_result cli_job_start(cli_job *job, const char *const *options, const char *scene, const char *recording,
                        const char *out, sb_error *error) {
    *job = (cli_job){.out = path_format("%s", out), .task = "Starting"};
    RETURN_IF_FAILED(folders_make(path_parent(out).text, error));
    char *folder = SDL_GetBasePath();
    path tool = path_format("%s" TOOL, folder ? folder : "");
    SDL_free(folder);
    const char *const ending[] = {"--progress", "--skip-missing", "--out", out, "--", scene, recording, NULL};
    const char *arguments[MAX_ARGUMENTS] = {tool.text};
    int count = 1;
    while (*options && count + LENGTH(ending) < MAX_ARGUMENTS)
        arguments[count++] = *options++;
    memcpy(arguments + count, ending, sizeof ending);
    int cause = spawn(job, arguments);
    return cause ? FAIL(error, SB_ERROR_IO, "%s cannot be run: %s", tool.text, strerror(cause)) : SB_OK;
}

// A line is either a message, after spraybake-cli's name, or progress such as "Baking: 40%".
static void take_line(cli_job *job) {
    const char *colon = strstr(job->line, ": ");
    if (!strncmp(job->line, TOOL ": ", strlen(TOOL ": "))) {
        SDL_strlcpy(job->message, colon + 2, sizeof job->message);
    } else if (colon && job->line[strlen(job->line) - 1] == '%') {
        SDL_snprintf(job->task, sizeof job->task, "%.*s", (int)(colon - job->line), job->line);
        job->progress = strtof(colon + 2, NULL) / 100;
    }
    job->line[0] = 0;
}

static bool reap(cli_job *job) {
    int status = 0;
    close(job->pipe);
    while (waitpid(job->process, &status, 0) < 0 && errno == EINTR)
        continue;
    job->process = 0;
    if (WIFSIGNALED(status))
        SDL_snprintf(job->message, sizeof job->message, TOOL " was ended by a signal: %s", strsignal(WTERMSIG(status)));
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

cli_job_state cli_job_poll(cli_job *job) {
    if (!job->process)
        return CLI_JOB_IDLE;
    char byte[2] = "";
    ssize_t got;
    while ((got = read(job->pipe, byte, 1)) > 0) {
        if (byte[0] == '\n')
            take_line(job);
        else
            SDL_strlcat(job->line, byte, sizeof job->line);
    }
    if (got < 0 && (errno == EAGAIN || errno == EINTR))
        return CLI_JOB_RUNNING;
    return reap(job) ? CLI_JOB_DONE : CLI_JOB_FAILED;
}

void cli_job_stop(cli_job *job) {
    if (!job->process)
        return;
    kill(job->process, SIGTERM);
    // spraybake-cli finishes a file that it is writing, and must be able to report as it does so.
    fcntl(job->pipe, F_SETFL, 0);
    while (cli_job_poll(job) == CLI_JOB_RUNNING)
        continue;
}
