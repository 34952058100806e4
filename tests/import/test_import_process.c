// assimp runs in a child process, and whatever happens there is an error that names the file. This program stands in
// for the child where that must misbehave on cue.
#include "base/platform_child.h"
#include "import/wire.h"
#include "support/children.h"
#include "support/models.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
#define ROLE "SPRAYBAKE_TEST_ROLE"

static const char *program; // in place of the real one
static char warnings[2000];

// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
sb_result __real_platform_child_start(child_process *child, const char *name, sb_error *error);

sb_result __wrap_platform_child_start(child_process *child, const char *name, sb_error *error) {
    return __real_platform_child_start(child, program ? program : name, error);
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

static void hear(void *user, const char *message) {
    snprintf(warnings + strlen(warnings), sizeof warnings - strlen(warnings), "%s\n", message);
}

static sb_result load(const char *path, sb_error *error) {
    model read;
    *warnings = '\0';
    sb_result result = import_model(path, NULL, &(warner){hear, NULL}, &read, error);
    assert_true(result == SB_OK ? read.nodes.count > 0 : strstr(error->message, path) != NULL);
    model_free(&read);
    return result;
}

static void cast(const char *role) {
    program = "test_import_process";
    setenv(ROLE, role, 1);
}

static int leave_no_child(void **state) {
    program = NULL;
    return waitpid(-1, NULL, WNOHANG) == -1 ? 0 : 1;
}

// A whole reply, with the right checksum.
static void reply_with(const char *text) {
    byte_stream stream = {.file = stdout};
    document document;
    document_start(&document, cJSON_Parse(text));
    stream_write_number(&stream, SB_OK);
    wire_write_notes(&stream, &(model_file){0});
    wire_write_document(&stream, &document, 0);
    stream_write_checksum(&stream);
    fflush(stdout);
}

static void play(const char *role) {
    bool loops = strcmp(role, "loop") == 0, grows = strcmp(role, "grow") == 0;
    platform_child_watch(loops ? 0.05 : 100, grows ? 50e6 : 1e9);
    if (strcmp(role, "abort") == 0)
        abort();
    if (*role == '{')
        reply_with(role);
    for (uint32_t i = 0; strcmp(role, "noise") == 0; i++)
        fwrite(&(uint32_t){i < 3 ? 0 : cJSON_Array}, 4, 1, stdout);
    for (int i = 0; grows && i < 200; i++) {
        static void *volatile block;
        block = memset(malloc(1 << 20), 1, 1 << 20);
    }
    for (volatile bool spins = loops; spins;)
        continue;
    pause();
}

static void a_damaged_file_is_refused_and_the_next_one_loads(void **state) {
    size_t size;
    char *text = children_read(SOURCE_DIR "/tests/import/flag.dae", &size), *targets = strstr(text, "<targets>");
    memset(targets, ' ', (size_t)(strchr(targets, '\n') - targets));
    sb_error error;
    // Later versions of assimp may read it.
    sb_result result = load(testing_write("flag.dae", text, size), &error);
    assert_true(result == SB_OK || result == SB_ERROR_FORMAT);
    free(text);
    assert_ok(load(SOURCE_DIR "/tests/import/flag.dae", &error));
    assert_string_equal(warnings, "");
}

static void a_crash_a_loop_and_a_leak_are_errors(void **state) {
    const char *path = models_text("a.obj", TRIANGLE);
    cast("abort");
    assert_refused(load(path, &error), SB_ERROR_FORMAT, "crashed");
    assert_refused(load("/usr/share/assimp/models/glTF2/draco/2CylinderEngine.gltf", &error), SB_ERROR_FORMAT,
                   "crashed");
    cast("loop");
    assert_refused(load(path, &error), SB_ERROR_LIMIT, "the limit on time");
    cast("grow");
    assert_refused(load(path, &error), SB_ERROR_LIMIT, "the limit on memory");
}

static void the_reply_is_checked(void **state) {
    const char *path = models_text("a.obj", TRIANGLE);
    cast("noise");
    assert_refused(load(path, &error), SB_ERROR_FORMAT, "crashed");
    cast("{\"meshes\": [7]}");
    assert_refused(load(path, &error), SB_ERROR_FORMAT, "not a list of objects");
    cast("{\"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": 5}]}");
    assert_refused(load(path, &error), SB_ERROR_FORMAT, "its mesh is not in the file");
}

// A parent's end closes its side of the streams. The child would otherwise run out of time, much later.
static void the_child_ends_with_its_parent(void **state) {
    child_process child;
    cast("wait");
    assert_ok(platform_child_start(&child, "", &error));
    fclose(child.input);
    fclose(child.output);
    int status;
    assert_int_equal(waitpid((pid_t)child.handle, &status, 0), child.handle);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_FAILURE);
}

static void warnings_come_back_to_a_host_that_ignores_its_children(void **state) {
    signal(SIGCHLD, SIG_IGN);
    assert_ok(load(models_text("a.obj", "mtllib absent.mtl\n" TRIANGLE), &error));
    signal(SIGCHLD, SIG_DFL);
    assert_non_null(strstr(warnings, "a.obj: the material library absent.mtl is missing"));
}

static void a_library_without_its_program_reads_and_warns(void **state) {
    program = "absent-program";
    assert_ok(load(models_text("a.obj", TRIANGLE), &error));
    assert_non_null(strstr(warnings, "absent-program: No such file"));
}

int main(void) {
    const char *role = getenv(ROLE);
    if (role)
        play(role);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_damaged_file_is_refused_and_the_next_one_loads, leave_no_child),
        cmocka_unit_test_teardown(a_crash_a_loop_and_a_leak_are_errors, leave_no_child),
        cmocka_unit_test_teardown(the_reply_is_checked, leave_no_child),
        cmocka_unit_test_teardown(the_child_ends_with_its_parent, leave_no_child),
        cmocka_unit_test_teardown(warnings_come_back_to_a_host_that_ignores_its_children, leave_no_child),
        cmocka_unit_test_teardown(a_library_without_its_program_reads_and_warns, leave_no_child),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
