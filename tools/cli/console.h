// The tool's messages, progress and answer to interrupts. All text goes to standard error.
#pragma once

#include <stdbool.h>

// One line, with the program's name before it. Control characters in users' text become '?'.
__attribute__((format(printf, 1, 2))) void console_say(const char *format, ...);
// An sb_world_def's `warn`.
void console_warn(void *user, const char *message);
// Replaces control characters with '?'.
void console_tame(char *text);

// Shows a line that the next overwrites, if standard error is a terminal. A `share` of 1 wipes it.
void console_progress(const char *task, double share);
// From here on progress is a whole line such as "Baking: 40%" each time, wherever standard error goes.
void console_print_progress_lines(bool lines);

// From here on an interrupt ends the program with status 1.
void console_catch_interrupts(void);
// While files are being written, an interrupt waits for console_interrupted to be asked.
void console_defer_interrupts(bool defer);
bool console_interrupted(void);
// False after an interrupt, which it then reports.
bool console_check_interrupt(void);
