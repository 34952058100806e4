// A program of ours that runs as a child process, with a stream each way.
#pragma once

#include <spraybake/base.h>
#include <stdio.h>

typedef struct child_process {
    FILE *input, *output; // the child's. Writing to a child that has ended only fails
    intptr_t handle, job; // only Windows has a job
} child_process;

// Starts the program of this name in the folder of the library, or of the program that holds the library's code.
// SB_ERROR_NOT_FOUND if it is not there. After a success, finish the child.
sb_result platform_child_start(child_process *child, const char *name, sb_error *error);

typedef enum child_end { CHILD_ENDED = 0, CHILD_OUT_OF_TIME = 101, CHILD_OUT_OF_MEMORY = 102 } child_end;

// Kills the child if it still runs. A crash counts as CHILD_ENDED.
child_end platform_child_finish(child_process *child);

// The rest is for the child, which talks through stdin and stdout.

// Call it first. It makes those streams carry plain bytes, and a crash leave no dump or dialog.
void platform_child_begin(void);
// From now on the child ends when its parent does, or when it has used more processor time or memory than this.
bool platform_child_watch(double seconds, double bytes);
// Allows that much more, but never most of the machine's memory.
void platform_child_allow(double seconds, double bytes);
