// Paged canvases: what they cost, how large they may be, and sampling them in a host's shader.
#include "support/props.h"

#include "base/array.h"

enum { MEGABYTE = 1 << 20, VIEW = 64 };

static sb_world_def paged_def(float density, int texture_size) {
    sb_world_def def = testing_world_def();
    def.density = density, def.texture_size = texture_size;
    return def;
}

static uint64_t baked_bytes(sb_world *world) {
    assert_ok(sb_update(world, &error));
    return sb_world_get_info(world)->paint_bytes;
}

// An opaque mark of this width on a wall at z = 0.
static void dab(sb_world *world, float x, float y, float width, sb_color color) {
    props_apply(world, props_ray((sb_vec3){x, y, width * 2}, (sb_vec3){x, y, 0}, color, 14.04f, 30));
}

static sb_paint paint_on_wall(sb_world *world, float x, float y) {
    return props_look(world, (sb_vec3){x, y, 1}, (sb_vec3){x, y, 0});
}

static void a_dab_on_a_large_wall_takes_under_a_megabyte(void **state) {
    sb_world *world = props_world_from(paged_def(1000, 0));
    sb_object wall = props_place(world, props_sheet(world, 20, 10, 1), "wall", props_at(0, 0, 0));
    const sb_object_info *info = sb_object_get_info(world, wall);
    assert_between(info->used * (double)info->width * info->height, 198e6, 260e6);
    assert_int_equal(baked_bytes(world), 0);
    dab(world, 3.3f, -2.1f, 0.1f, 0xe02010);
    assert_between(baked_bytes(world), 7854 * 8, 1e6);
    assert_int_equal(paint_on_wall(world, 3.3f, -2.1f).color, 0xe02010);
    assert_between(paint_on_wall(world, 3.335f, -2.1f).cover, 0.99, 1);
    assert_true(paint_on_wall(world, 3.355f, -2.1f).cover == 0);
    sb_world_destroy(world);
}

static void matte_paint_takes_at_most_sixteen_bytes_a_texel(void **state) {
    sb_world *world = props_world_from(paged_def(512, 640));
    props_wall(world, 1);
    dab(world, 0, 0, 1.9f, 0x2040e0);
    dab(world, 0, 0, 1.9f, 0x2040e0);
    assert_between(paint_on_wall(world, 0.49f, -0.49f).cover, 0.9, 1);
    assert_between((double)baked_bytes(world) / (640 * 640), 8, 16);
    sb_world_destroy(world);
}

static void the_largest_canvas_takes_paint_at_its_corners(void **state) {
    sb_world *world = props_world_from(paged_def(512, SB_MAX_PAGED_SIZE));
    sb_object wall = props_wall(world, 64);
    assert_int_equal(sb_object_get_info(world, wall)->width, SB_MAX_PAGED_SIZE);
    dab(world, 31.98f, 31.98f, 0.1f, 0xe02010);
    dab(world, -31.98f, 31.98f, 0.1f, 0x20a040);
    dab(world, 31.98f, -31.98f, 0.1f, 0x2040e0);
    sb_paint corner;
    assert_ok(sb_paint_at(world, wall, 1, 1, &corner, &error));
    assert_int_equal(corner.color, 0xe02010);
    assert_between(corner.cover, 0.99, 1);
    assert_int_equal(paint_on_wall(world, -31.98f, 31.98f).color, 0x20a040);
    assert_int_equal(paint_on_wall(world, 31.98f, -31.98f).color, 0x2040e0);
    assert_true(paint_on_wall(world, -31.98f, -31.98f).cover == 0);
    assert_true(paint_on_wall(world, 31.92f, 31.98f).cover == 0);
    assert_between(baked_bytes(world), 8 * MEGABYTE, 9 * MEGABYTE); // the page table takes 8
    sb_world_destroy(world);
}

static void count_lowerings(void *user, const char *message) {
    *(int *)user += strstr(message, "density is lowered") != NULL;
}

static void a_small_budget_lowers_no_density(void **state) {
    static const char quad[] = "v 0 0 0\nv 20 0 0\nv 20 10 0\nv 0 10 0\nf 1 2 3 4\n";
    for (int i = 0; i < 2; i++) {
        int warnings = 0;
        sb_world_def def = sb_make_world_def(NULL);
        def.density = 1000, def.paint_budget = 64 * MEGABYTE;
        def.warn = count_lowerings, def.user = &warnings;
        sb_world *world = props_world_from(def);
        if (i)
            assert_ok(sb_world_load(world, testing_write("quad.obj", quad, strlen(quad)), &error));
        else
            props_place(world, props_sheet(world, 20, 10, 1), "wall", props_at(0, 0, 0));
        const sb_object_info *info = sb_object_get_info(world, sb_object_at(world, 0));
        double density = sqrt(info->used * (double)info->width * info->height / info->area);
        assert_between(density, 990, 1100);
        assert_int_equal(warnings, 0);
        sb_world_destroy(world);
    }
}

static GLuint host_program(void) {
    const GladGLContext *gl = testing_gl();
    const char *sources[2][3] = {
        {"#version 450\n", "",
         "void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 0) * 4.0 + vec4(-1, -1, 0, 1); }"},
        {"#version 450\n#define SB_PAGES\n", sb_glsl(),
         "layout(binding = 0) uniform usampler2D table;\n"
         "layout(binding = 1) uniform sampler2D paint;\n"
         "layout(location = 0) uniform vec2 size;\n"
         "layout(location = 1) uniform float uv_step;\n"
         "layout(location = 2) uniform bool paged;\n"
         "out vec4 color;\n"
         "void main() {\n"
         "    vec2 uv = 0.5 + (gl_FragCoord.xy - vec2(32.3, 31.9)) * uv_step;\n"
         "    color = paged ? sb_sample_pages(table, paint, size, uv) : texture(paint, uv);\n"
         "}\n"}};
    GLuint program = gl->CreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = gl->CreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        gl->ShaderSource(shader, 3, sources[i], NULL);
        gl->CompileShader(shader);
        gl->AttachShader(program, shader);
        gl->DeleteShader(shader);
    }
    gl->LinkProgram(program);
    GLint linked;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    assert_true(linked);
    return program;
}

// Draws the middle of the canvas, where four pages meet, with this many texels to a pixel.
static void draw(sb_world *world, bool paged, bool finish, float texels, float *pixels) {
    const GladGLContext *gl = testing_gl();
    sb_object wall = sb_object_at(world, 0);
    sb_pages pages = sb_paint_pages(world, wall);
    GLuint paint = finish ? pages.finish : pages.paint;
    if (!paged)
        paint = (finish ? sb_finish_texture : sb_paint_texture)(world, wall);
    gl->BindTextureUnit(0, pages.table);
    gl->BindTextureUnit(1, paint);
    gl->Uniform2fv(0, 1, pages.size);
    gl->Uniform1f(1, texels / (float)sb_object_get_info(world, wall)->width);
    gl->Uniform1i(2, paged);
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    gl->ReadPixels(0, 0, VIEW, VIEW, GL_RGBA, GL_FLOAT, pixels);
}

static void a_hosts_shader_samples_pages_as_it_would_one_texture(void **state) {
    const GladGLContext *gl = testing_gl();
    sb_world *worlds[2];
    for (int paged = 0; paged < 2; paged++) {
        sb_world_def def = paged_def(512, 1024);
        worlds[paged] = props_world_from(def);
        props_wall(worlds[paged], 1);
        for (uint32_t i = 0; i < 24; i++) {
            float out = 0.004f + 0.0006f * (float)(i * i), x = out * cosf((float)i * 2.4f),
                  y = out * sinf((float)i * 2.4f);
            sb_event ray = props_ray((sb_vec3){x, y, 0.2f + out}, (sb_vec3){x, y, 0}, sb_random_color(i), 7, 1.5f);
            ray.grain = 0.5f, ray.seed = i, ray.finish = i % 2 ? SB_FINISH_CHROME : SB_FINISH_MATTE;
            props_apply(worlds[paged], ray);
            assert_ok(sb_update(worlds[paged], &error)); // so that the pool grows with paint and mipmaps in it
        }
    }
    GLuint program = host_program(), target, framebuffer, vertices;
    gl->CreateTextures(GL_TEXTURE_2D, 1, &target);
    gl->TextureStorage2D(target, 1, GL_RGBA32F, VIEW, VIEW);
    gl->CreateFramebuffers(1, &framebuffer);
    gl->NamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, target, 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->CreateVertexArrays(1, &vertices);
    gl->BindVertexArray(vertices);
    gl->Viewport(0, 0, VIEW, VIEW);
    gl->UseProgram(program);
    const float steps[] = {0.25f, 1, 2, 4, 8, 16, 32};
    for (size_t i = 0; i < 2 * COUNT_OF(steps); i++) {
        static float whole[VIEW * VIEW * 4], paged[VIEW * VIEW * 4];
        bool finish = i % 2;
        draw(worlds[0], false, finish, steps[i / 2], whole);
        draw(worlds[1], true, finish, steps[i / 2], paged);
        double worst = 0, brightest = 0;
        for (int k = 0; k < VIEW * VIEW * 4; k++)
            if (k % 4 < (finish ? 2 : 4)) {
                worst = fmax(worst, fabsf(whole[k] - paged[k]));
                brightest = fmax(brightest, paged[k]);
            }
        assert_between(brightest, 0.3, 1.001);
        assert_between(worst, 0, 0.01);
    }
    gl->UseProgram(0);
    gl->DeleteProgram(program);
    gl->DeleteVertexArrays(1, &vertices);
    gl->DeleteFramebuffers(1, &framebuffer);
    gl->DeleteTextures(1, &target);
    sb_world_destroy(worlds[0]);
    sb_world_destroy(worlds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dab_on_a_large_wall_takes_under_a_megabyte),
        cmocka_unit_test(matte_paint_takes_at_most_sixteen_bytes_a_texel),
        cmocka_unit_test(the_largest_canvas_takes_paint_at_its_corners),
        cmocka_unit_test(a_small_budget_lowers_no_density),
        cmocka_unit_test(a_hosts_shader_samples_pages_as_it_would_one_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
