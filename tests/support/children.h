// Programs that a test starts, and kills at a moment of its choosing.
#pragma once

#include "support/testing.h"

#include "base/hash.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct child {
    pid_t process;
    int output; // its standard output; the pipe ends when it does
} child;

// The list ends with NULL. The child is killed if the test ends first.
static inline child children_start(const char *const *arguments, const char *error_file) {
    int ends[2], errors = open(error_file, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    pid_t process = fork();
    assert_true(process >= 0 && errors >= 0);
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        execv(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    close(ends[1]);
    close(errors);
    return (child){process, ends[0]};
}

// False if it was killed. Otherwise it must have succeeded.
static inline bool children_wait(child child) {
    int status;
    assert_int_equal(waitpid(child.process, &status, 0), child.process);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return false;
    assert_int_equal(status, 0);
    return true;
}

// Kills it within so many seconds, short waits being the likelier. True unless it had finished by then.
static inline bool children_kill_soon(child child, float most_seconds, uint64_t *stream) {
    float share = hash_random(stream, 0, 1);
    usleep((useconds_t)(1e6f * most_seconds * share * share * share));
    kill(child.process, SIGKILL);
    return !children_wait(child);
}

// A missing file is empty. Free the text.
static inline char *children_read(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    *size = file && fseek(file, 0, SEEK_END) == 0 ? (size_t)ftell(file) : 0;
    char *text = calloc(*size + 1, 1);
    if (file) {
        rewind(file);
        assert_int_equal(fread(text, 1, *size, file), *size);
        fclose(file);
    }
    return text;
}
