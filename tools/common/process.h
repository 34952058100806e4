// Other processes, for the game and the tool. process_posix.c and process_windows.c each have it all.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct process {
    intptr_t handle; // 0 when there is none
    intptr_t pipe;   // from its stderr
    intptr_t input;  // to its stdin, if it is fed
    bool fed;
} process;

// Runs the program `arguments[0]`, which is a path without ".exe", at a low priority. NULL ends the list. On failure
// errno tells why.
bool process_start(process *process, const char *const *arguments);

// Runs the program of that name from the PATH, or on Windows from beside this one, with a pipe to its stdin.
bool process_start_fed(process *process, const char *const *arguments);
// Waits until it has taken the bytes. False if it has ended.
bool process_write(const process *process, const void *bytes, size_t size);
// Closes its stdin. Call it before process_finish.
void process_end_input(const process *process);

typedef enum process_state { PROCESS_BYTE, PROCESS_SILENT, PROCESS_ENDED } process_state;

// Takes a byte that it wrote to stderr. It may wait only if the process is fed, or has been told to stop.
process_state process_read(const process *process, char *byte);
// Tells it to end, through the handler that it gave to system_on_interrupt.
void process_stop(const process *process);
// Waits for its end, and is true if it succeeded. `crash` gets the cause if it crashed, or else NULL.
bool process_finish(process *process, const char **crash);

// Has `work` fill `text` with a string, in a copy of this process. Windows cannot copy one, and calls it in this one.
bool process_run_apart(bool (*work)(void *user, char *text, size_t size), void *user, char *text, size_t size);
