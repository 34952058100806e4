// The engine stays within what every OpenGL 4.5 driver guarantees.
#include "gpu/gpu.h"
#include "gpu/program.h"
#include "gpu/workout.h"
#include "support/minimal_gl.h"

#define assert_no_faults() assert_string_equal(minimal_gl_take_faults(), "")
#define assert_fault(words) assert_non_null(strstr(minimal_gl_take_faults(), words))

static GLuint use(const gpu *gl, program_def def) {
    GLuint program;
    def.name = "test";
    assert_ok(program_build(gl, &def, &program, &error));
    gl->UseProgram(program);
    gl->DeleteProgram(program);
    return program;
}

#define COMPUTE(text)                                                                                                  \
    "#version 450\nlayout(local_size_x = 1) in; layout(binding = 0) buffer Out { vec4 result[]; };" text

static void the_loader_catches_what_it_is_for(void **state) {
    gpu gl;
    testing_gl();
    assert_ok(gpu_load(&gl, minimal_gl_loader, &error));
    use(&gl, (program_def){.compute = COMPUTE("uniform Rays { vec4 rays[1025]; };"
                                              "void main() { result[0] = rays[gl_WorkGroupID.x]; }")});
    assert_fault("Rays needs 16400, but MAX_UNIFORM_BLOCK_SIZE may be 16384");
    use(&gl, (program_def){.vertex = "#version 450\nbuffer In { vec4 at; }; void main() { gl_Position = at; }"});
    assert_fault("MAX_VERTEX_SHADER_STORAGE_BLOCKS");

    use(&gl, (program_def){.compute = COMPUTE("uniform sampler2D depths;"
                                              "void main() { result[0] = texelFetch(depths, ivec2(0), 0); }")});
    GLuint framebuffer, depth = gpu_texture(&gl, GL_DEPTH_COMPONENT24, 4, 4, 1);
    GLuint buffer = gpu_buffer(&gl, NULL, 17 << 20, GL_DYNAMIC_COPY);
    gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffer, 256, 256);
    gl.BindTextureUnit(0, depth);
    gl.CreateFramebuffers(1, &framebuffer);
    gl.NamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depth, 0);
    gl.DispatchCompute(1, 1, 1);
    assert_no_faults();
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.DispatchCompute(1, 1, 1);
    assert_fault("depths is attached to the bound framebuffer");
    gl.DeleteFramebuffers(1, &framebuffer);
    gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    gl.DispatchCompute(1, 1, 1);
    assert_fault("MAX_SHADER_STORAGE_BLOCK_SIZE");
    gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffer, 64, 256);
    assert_fault("OFFSET_ALIGNMENT");
    gl.UseProgram(0);
    gl.DeleteBuffers(1, &buffer);
    gpu_drop_texture(&gl, &depth);
}

static void every_kind_of_work_stays_within_the_limits(void **state) {
    int before = minimal_gl_checked();
    workout(minimal_gl_loader);
    assert_no_faults();
    assert_true(minimal_gl_checked() > before + 30);
}

static sb_world *open_world(sb_gl_loader loader, int texture_size) {
    sb_world_def def = testing_world_def();
    def.gl_loader = loader;
    def.texture_size = texture_size;
    return props_world_from(def);
}

static void so_do_a_large_canvas_a_dense_mesh_and_many_objects_and_rays(void **state) {
    sb_world *world = open_world(minimal_gl_loader, 0);
    props_wall(world, 15);
    props_place(world, props_sheet(world, 0.5f, 0.5f, 64), "dense", props_at(0, 0, 0.1f));
    sb_mesh box = props_box(world, 0.01f);
    for (int i = 0; i < 300; i++)
        props_place(world, box, "", props_at((float)(i % 20) * 0.02f, (float)i * 0.001f, 0.2f));
    props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 40, 3));
    for (int i = 0; i < 3000; i++)
        props_apply(world, props_ray((sb_vec3){-3, 0, 0.1f}, (sb_vec3){-3, (float)i * 1e-5f, 0}, 0xff0000, 3, 1));
    assert_true(props_look(world, (sb_vec3){-3, 0, 1}, (sb_vec3){-3, 0, 0}).cover > 0.9f);
    assert_no_faults();
    sb_world_destroy(world);
}

// Each update has more rays, marks or discs than the least buffer texture holds.
static uint64_t paint_long_lists(sb_gl_loader loader) {
    sb_world *world = open_world(loader, 128);
    props_wall(world, 2);
    for (int i = 0; i < 1200; i++)
        props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, sb_random_color((uint32_t)i), 55, 0.01f));
    assert_ok(sb_update(world, &error));
    for (uint32_t i = 0; i < 500; i++) {
        sb_vec3 to = {0.9f * sinf((float)i), 0.9f * cosf(0.7f * (float)i), 0};
        sb_event splat = props_ray((sb_vec3){to.x, to.y, 1}, to, sb_random_color(i), 8, 1);
        splat.op = SB_OP_SPLAT;
        splat.seed = i;
        props_apply(world, splat);
    }
    assert_ok(sb_update(world, &error));
    sb_mesh speck = props_sheet(world, 0.01f, 0.01f, 8);
    for (int y = 0; y < 65; y++)
        for (int x = 0; x < 65; x++) {
            sb_object_def def = sb_make_object_def(speck);
            def.pose = props_at(0.015f * (float)(x - 32), 0.015f * (float)(y - 32), 0.1f);
            sb_event bare = sb_make_event(SB_OP_SET);
            bare.takes_paint = SB_OFF;
            assert_ok(sb_object_add(world, &def, &bare.object, &error));
            props_apply(world, bare);
        }
    props_apply(world, props_ray((sb_vec3){0, 0, 2}, (sb_vec3){0}, 0xff0000, 25, 3));
    uint64_t hash = props_hash_paint(world, 0);
    sb_world_destroy(world);
    return hash;
}

static void lists_that_are_cut_to_fit_lay_the_same_paint(void **state) {
    assert_true(paint_long_lists(minimal_gl_loader) == paint_long_lists(testing_world_def().gl_loader));
    assert_no_faults();
}

// The yard has every kind of material and light that the alley has, and lamps too.
static void so_does_drawing_the_yard(void **state) {
    sb_world *world = open_world(minimal_gl_loader, 64);
    assert_ok(sb_world_load(world, SOURCE_DIR "/assets/yard-1.glb", &error));
    workout_draw(world, 0);
    assert_no_faults();
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_loader_catches_what_it_is_for),
        cmocka_unit_test(every_kind_of_work_stays_within_the_limits),
        cmocka_unit_test(so_do_a_large_canvas_a_dense_mesh_and_many_objects_and_rays),
        cmocka_unit_test(lists_that_are_cut_to_fit_lay_the_same_paint),
        cmocka_unit_test(so_does_drawing_the_yard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
