// Other processes, for the game and the tool. process_posix.c and process_windows.c each have it all.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct process {
    intptr_t handle; // 0 when there is none
    intptr_t pipe;   // from its stderr
} process;

// Runs the program `arguments[0]`, which is a path without ".exe", at a low priority. NULL ends the list. On failure
// errno tells why.
bool process_start(process *process, const char *const *arguments);

typedef enum process_state { PROCESS_BYTE, PROCESS_SILENT, PROCESS_ENDED } process_state;

// Takes a byte that it wrote to stderr. It never waits, until process_stop has been called.
process_state process_read(const process *process, char *byte);
// Tells it to end. Windows has no way to ask, so there it is ended at once.
void process_stop(const process *process);
// Waits for its end, and is true if it succeeded. `crash` gets the cause if it crashed, or else NULL.
bool process_finish(process *process, const char **crash);

// Has `work` fill `text` with a string, in a copy of this process. Windows cannot copy one, and calls it in this one.
bool process_run_apart(bool (*work)(void *user, char *text, size_t size), void *user, char *text, size_t size);
