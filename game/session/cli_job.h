// A run of spraybake-cli in the background. A video or a thumbnail bakes the recording in a world of its own, so in
// another process it can neither stall the game nor disturb the painting.
#pragma once

#include "base/folders.h"
#include "common/process.h"

// A zeroed one is idle.
typedef struct cli_job {
    process process;
    path out;
    char task[32];                  // what spraybake-cli is doing, such as "Baking"
    float progress;                 // of that task, 0 to 1
    char line[1200], message[1200]; // the line that is being read, and the last that was not progress
} cli_job;

typedef enum cli_job_state { CLI_JOB_IDLE, CLI_JOB_RUNNING, CLI_JOB_DONE, CLI_JOB_FAILED } cli_job_state;

// Runs `spraybake-cli COMMAND OPTION... --out OUT -- SCENE RECORDING`. `options` starts with the command and ends with
// NULL. It makes the folder of `out`.
sb_result cli_job_start(cli_job *job, const char *const *options, const char *scene, const char *recording,
                        const char *out, sb_error *error);
// Never waits. It returns DONE or FAILED once, with the cause of a failure in `message`, and the job is idle from then
// on.
cli_job_state cli_job_poll(cli_job *job);
// Ends a job that is running, which leaves no file unless it was done just then. Returns how it ended, or IDLE.
cli_job_state cli_job_stop(cli_job *job);
