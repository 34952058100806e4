#include "session/cli_job.h"

#include "base/basics.h"

#include <SDL_filesystem.h>
#include <SDL_timer.h>
#include <errno.h>

#define TOOL "spraybake-cli"
#define MAX_ARGUMENTS 48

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
    if (!process_start(&job->process, arguments))
        return FAIL(error, SB_ERROR_IO, "%s cannot be run: %s", tool.text, strerror(errno));
    return SB_OK;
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

cli_job_state cli_job_poll(cli_job *job) {
    if (!job->process.handle)
        return CLI_JOB_IDLE;
    char byte[2] = "";
    process_state state;
    while ((state = process_read(&job->process, byte)) == PROCESS_BYTE) {
        if (byte[0] == '\n')
            take_line(job);
        else
            SDL_strlcat(job->line, byte, sizeof job->line);
    }
    if (state == PROCESS_SILENT)
        return CLI_JOB_RUNNING;
    const char *crash;
    bool done = process_finish(&job->process, &crash);
    if (crash)
        SDL_snprintf(job->message, sizeof job->message, TOOL " was ended: %s", crash);
    return done ? CLI_JOB_DONE : CLI_JOB_FAILED;
}

cli_job_state cli_job_stop(cli_job *job) {
    if (job->process.handle)
        process_stop(&job->process);
    // spraybake-cli finishes or deletes a file that it is writing, and must be able to report as it does so.
    cli_job_state state;
    while ((state = cli_job_poll(job)) == CLI_JOB_RUNNING)
        SDL_Delay(1);
    return state;
}
