// The library inside a host's context: the host's state has no effect on it, and it has none on that state.
#include "gpu/program.h"
#include "gpu/workout.h"
#include "support/gl_state.h"

static uint64_t tidy_result;

static int work_out_in_a_tidy_context(void **state) {
    tidy_result = workout(sb_context_loader);
    return 0;
}

static void the_hosts_state_neither_matters_nor_changes(void **state) {
    gl_state_upset();
    char *before = gl_state_read();
    assert_int_equal(workout(sb_context_loader), tidy_result);
    gl_state_assert_unchanged(before);
    gl_state_tidy();
}

static sb_world *sprayed_wall(void) {
    sb_world *world = props_world(80);
    props_wall(world, 2);
    props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 20, 20));
    return world;
}

static void assert_painted_and_destroy(sb_world *world) {
    assert_near(props_look(world, (sb_vec3){0, 0, 1}, (sb_vec3){0}).cover, 1, 0.001);
    sb_world_destroy(world);
}

static GLuint use_a_program_that_captures(const GladGLContext *gl) {
    GLuint program;
    program_def def = {"capture", .vertex = "#version 450\nlayout(xfb_offset = 0) out float x;void main() { x = 1; }"};
    assert_ok(program_build(gl, &def, &program, &error));
    gl->UseProgram(program);
    return program;
}

static void transform_feedback_captures_nothing_of_the_engines(void **state) {
    const GladGLContext *gl = testing_gl();
    sb_world *world = sprayed_wall();
    GLuint program = use_a_program_that_captures(gl), buffer;
    float captured[64] = {0}, zeros[64] = {0};
    gl->CreateBuffers(1, &buffer);
    gl->NamedBufferData(buffer, sizeof zeros, zeros, GL_STATIC_READ);
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    gl->BeginTransformFeedback(GL_TRIANGLES);
    char *before = gl_state_read();
    assert_ok(sb_update(world, &error));
    gl_state_assert_unchanged(before);
    gl->EndTransformFeedback();
    gl->GetNamedBufferSubData(buffer, 0, sizeof captured, captured);
    assert_memory_equal(captured, zeros, sizeof zeros);
    gl->DeleteBuffers(1, &buffer);
    // A program that is deleted while in use goes away as soon as another is used, so it cannot be put back.
    gl->DeleteProgram(program);
    props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 20, 20));
    assert_painted_and_destroy(world);
}

static void a_conditional_render_loses_no_paint(void **state) {
    const GladGLContext *gl = testing_gl();
    sb_world *world = sprayed_wall();
    GLuint query;
    gl->GenQueries(1, &query);
    gl->BeginQuery(GL_ANY_SAMPLES_PASSED, query);
    gl->EndQuery(GL_ANY_SAMPLES_PASSED);
    gl->Disable(GL_DEBUG_OUTPUT);
    gl->BeginConditionalRender(query, GL_QUERY_WAIT);
    assert_ok(sb_update(world, &error));
    assert_int_equal(gl->GetError(), GL_INVALID_OPERATION);
    gl->Enable(GL_DEBUG_OUTPUT);
    gl->DeleteQueries(1, &query);
    assert_painted_and_destroy(world);
}

static GLenum GLAD_API_PTR never_asked(void) {
    testing_fail(__FILE__, __LINE__, "the library took the host's glGetError");
}

static sb_gl_function loader_without_errors(const char *name) {
    return strcmp(name, "glGetError") == 0 ? (sb_gl_function)never_asked : sb_context_loader(name);
}

static void the_hosts_errors_stay_the_hosts(void **state) {
    assert_int_equal(workout(loader_without_errors), tidy_result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_state_neither_matters_nor_changes),
        cmocka_unit_test(transform_feedback_captures_nothing_of_the_engines),
        cmocka_unit_test(a_conditional_render_loses_no_paint),
        cmocka_unit_test(the_hosts_errors_stay_the_hosts),
    };
    return cmocka_run_group_tests(tests, work_out_in_a_tidy_context, NULL);
}
