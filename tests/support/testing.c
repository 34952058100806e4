#include "support/testing.h"

#include "common/driver.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

void testing_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void testing_between(const char *file, int line, const char *what, double value, double low, double high) {
    if (!(value >= low && value <= high))
        testing_fail(file, line, "%s is %g, not from %g to %g", what, value, low, high);
}

static void GLAD_API_PTR on_debug(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                  const GLchar *message, const void *user) {
    if (type != GL_DEBUG_TYPE_ERROR && type != GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR)
        return;
    fprintf(stderr, "GL error: %s\n", message);
    abort();
}

const GladGLContext *testing_gl(void) {
    static sb_context *context;
    static GladGLContext gl;
    if (!context) {
        driver_avoid_faults();
        assert_ok(sb_context_create(true, &context, &error));
        assert_true(gladLoadGLContext(&gl, sb_context_loader));
        gl.Enable(GL_DEBUG_OUTPUT);
        gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        gl.DebugMessageCallback(on_debug, NULL);
        // A run that is meant for another driver must not pass on the usual one.
        const char *wanted = getenv("SPRAYBAKE_TEST_DRIVER"), *found = (const char *)gl.GetString(GL_RENDERER);
        if (wanted && !strstr(found, wanted))
            testing_fail(__FILE__, __LINE__, "the driver is %s, not %s", found, wanted);
    }
    return &gl;
}

sb_world_def testing_world_def(void) {
    testing_gl();
    return sb_make_world_def(sb_context_loader);
}

static char folder[] = "/tmp/spraybake-test-XXXXXX";
static char *paths[4096];
static size_t path_count;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *testing_path(const char *name) {
    if (path_count == 0) {
        assert_non_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    assert_true(path_count < sizeof paths / sizeof *paths);
    assert_true(asprintf(&paths[path_count], "%s/%s", folder, name) > 0);
    return paths[path_count++];
}

const char *testing_write(const char *name, const void *bytes, size_t size) {
    const char *path = testing_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}
