// What every test program starts from: cmocka, a GL context that fails a test on any debug error, and scratch files.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glad/gl.h>
#include <spraybake/spraybake.h>

// Runs a call that takes `&error` last, and fails the test with its message.
#define assert_ok(call)                                                                                                \
    do {                                                                                                               \
        sb_error error = {0};                                                                                          \
        if ((call) != SB_OK)                                                                                           \
            testing_fail(__FILE__, __LINE__, "%s", error.message);                                                     \
    } while (0)

// The same for a call that must fail with this code, and with `words` in its message.
#define assert_refused(call, code, words)                                                                              \
    do {                                                                                                               \
        sb_error error = {0};                                                                                          \
        if ((call) != (code) || !strstr(error.message, words))                                                         \
            testing_fail(__FILE__, __LINE__, "wanted %s with '%s', got '%s'", #code, words, error.message);            \
    } while (0)

#define assert_between(value, low, high) testing_between(__FILE__, __LINE__, #value, value, low, high)
#define assert_near(value, wanted, margin) assert_between(value, (wanted) - (margin), (wanted) + (margin))

__attribute__((noreturn, format(printf, 3, 4))) void testing_fail(const char *file, int line, const char *format, ...);
void testing_between(const char *file, int line, const char *what, double value, double low, double high);

// The program's context, opened on first use.
const GladGLContext *testing_gl(void);
// The defaults, on that context.
sb_world_def testing_world_def(void);

// A path in a folder that is removed at exit. The text lasts until then.
const char *testing_path(const char *name);
// Writes the file there and returns its path.
const char *testing_write(const char *name, const void *bytes, size_t size);
