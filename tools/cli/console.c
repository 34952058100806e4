#include "cli/console.h"

#include "common/system.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#define WIPE_LINE "\r\033[K"

// A signal handler has no other way to reach the program.
static atomic_bool deferring, interrupted;
static bool progress_lines;

void console_tame(char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == 0x7f)
            *text = '?';
}

void console_say(const char *format, ...) {
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    console_tame(line);
    fprintf(stderr, "%sspraybake-cli: %s\n", system_has_terminal() ? WIPE_LINE : "", line);
}

void console_warn(void *user, const char *message) {
    console_say("warning: %s", message);
}

void console_print_progress_lines(bool lines) {
    progress_lines = lines;
}

void console_progress(const char *task, double share) {
    if (progress_lines)
        fprintf(stderr, "%s: %d%%\n", task, (int)(share * 100));
    if (progress_lines || !system_has_terminal())
        return;
    if (share < 1)
        fprintf(stderr, WIPE_LINE "%s: %d%%", task, (int)(share * 100));
    else
        fputs(WIPE_LINE, stderr);
}

static void on_interrupt(int number) {
    static const char message[] = "spraybake-cli: interrupted\n";
    interrupted = true;
    if (deferring)
        return;
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    _exit(1);
}

void console_catch_interrupts(void) {
    system_on_interrupt(on_interrupt);
}

void console_defer_interrupts(bool defer) {
    deferring = defer;
}

bool console_interrupted(void) {
    return interrupted;
}

bool console_check_interrupt(void) {
    if (!interrupted)
        return true;
    console_say("interrupted");
    return false;
}
