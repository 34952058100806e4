// The renderer inside a host: its GL state, its framebuffer, its own drawing, and its mistakes.
#include "geometry/vector.h"
#include "gpu/gpu.h"
#include "render/gallery.h"
#include "support/gl_state.h"

static void upset_more(void *user, const sb_frame *frame) {
    gl_state_upset();
    testing_gl()->UseProgram(0);
}

static picture shoot_new_wall(bool upsetting) {
    gallery gallery = gallery_open(NULL);
    gallery_add(&gallery, (sb_vec3){0}, 1.5f);
    gallery_coat(&gallery, 0, 0.3f, 0xd04020, SB_FINISH_MATTE, 0);
    gallery.view.mode = SB_MODE_SPLIT;
    gallery.view.draw_more = upsetting ? upset_more : NULL;
    picture shot = gallery_shoot(&gallery);
    gallery_close(&gallery);
    return shot;
}

static void what_the_host_changes_while_it_draws_does_not_spoil_the_picture(void **state) {
    picture calm = shoot_new_wall(false), shot = shoot_new_wall(true);
    assert_alike(&shot, &calm, 0);
    gl_state_tidy();
}

// Marks the pixel where the frame's matrices put a point on the wall, and checks the depth that is bound there.
static void mark(void *user, const sb_frame *frame) {
    const gpu *gl = testing_gl();
    mat4s view, projection;
    memcpy(&view, frame->view, sizeof view);
    memcpy(&projection, frame->projection, sizeof projection);
    vec4s window = {{0, 0, (float)frame->width, (float)frame->height}};
    vec3s at = glms_project(v3(0.5f, 0.25f, 0), glms_mat4_mul(projection, view), window);
    float depth = 0;
    gl->ReadPixels((int)at.x, (int)at.y, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    assert_near(depth, at.z, 1e-6f);
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor((int)at.x - 3, (int)at.y - 3, 6, 6);
    gl->ClearBufferfv(GL_COLOR, 0, (const float[]){0, 0, 1, 1});
}

static void the_host_draws_into_the_picture_and_gets_it_in_its_framebuffer(void **state) {
    const gpu *gl = testing_gl();
    gallery gallery = gallery_open(NULL);
    gallery_add(&gallery, (sb_vec3){0}, 2);
    gallery.view.draw_more = mark;
    gallery.view.scale = 0.5f;
    picture read = gallery_shoot(&gallery), drawn;
    assert_color(picture_at(&read, 0.5f, 0.25f), 0x0000ff, 0);

    GLuint texture = gpu_texture(gl, GL_RGBA8, GALLERY_SIZE, GALLERY_SIZE, 1);
    gl->CreateFramebuffers(1, &gallery.view.framebuffer);
    gl->NamedFramebufferTexture(gallery.view.framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    for (int frame = 0; frame < 10; frame++) {
        assert_ok(sb_render(gallery.renderer, &gallery.view, &error));
        gl->GetTextureImage(texture, 0, GL_RGB, GL_UNSIGNED_BYTE, sizeof drawn.rgb, drawn.rgb);
        for (int row = 0; row < GALLERY_SIZE; row++)
            assert_memory_equal(drawn.rgb[row], read.rgb[GALLERY_SIZE - 1 - row], sizeof *read.rgb);
    }
    gl->DeleteFramebuffers(1, &gallery.view.framebuffer);
    gpu_drop_texture(gl, &texture);
    gallery_close(&gallery);
}

// A renderer's first frames also warm its shaders up, with the host's view.
static void the_first_frames_may_be_of_the_paint_alone(void **state) {
    const gpu *gl = testing_gl();
    gallery gallery = gallery_open(NULL);
    gallery_add(&gallery, (sb_vec3){0}, 2);
    gallery_coat(&gallery, 0, 0, 0xff0000, SB_FINISH_MATTE, 0);
    assert_ok(sb_update(gallery.world, &error));
    gallery.view.paint_only = true;
    GLuint texture = gpu_texture(gl, GL_RGBA8, GALLERY_SIZE, GALLERY_SIZE, 1);
    gl->CreateFramebuffers(1, &gallery.view.framebuffer);
    gl->NamedFramebufferTexture(gallery.view.framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    for (int frame = 0; frame < 3; frame++) {
        picture drawn;
        assert_ok(sb_render(gallery.renderer, &gallery.view, &error));
        gl->GetTextureImage(texture, 0, GL_RGB, GL_UNSIGNED_BYTE, sizeof drawn.rgb, drawn.rgb);
        assert_color(picture_at(&drawn, 0, 0), 0xff0000, 2);
    }
    gl->DeleteFramebuffers(1, &gallery.view.framebuffer);
    gpu_drop_texture(gl, &texture);
    gallery_close(&gallery);
}

#define assert_view_refused(change, code, words)                                                                       \
    do {                                                                                                               \
        sb_view view = gallery.view;                                                                                   \
        (change);                                                                                                      \
        assert_refused(sb_render(gallery.renderer, &view, &error), code, words);                                       \
    } while (0)

static void bad_views_are_refused(void **state) {
    gallery gallery = gallery_open(NULL);
    assert_view_refused(view.size = 0, SB_ERROR_ARGUMENT, "sb_make_view");
    assert_view_refused(view.width = 0, SB_ERROR_ARGUMENT, "0 x 96");
    assert_view_refused(view.height = 1000000, SB_ERROR_LIMIT, "limit");
    assert_view_refused(view.fov = 180, SB_ERROR_ARGUMENT, "fov");
    assert_view_refused(view.eye = view.target, SB_ERROR_ARGUMENT, "apart");
    assert_view_refused(view.eye.x = NAN, SB_ERROR_ARGUMENT, "finite");
    assert_view_refused(view.mode = (sb_mode)3, SB_ERROR_ARGUMENT, "mode");
    assert_view_refused(view.scale = 0, SB_ERROR_ARGUMENT, "scale");
    assert_view_refused(view.split = NAN, SB_ERROR_ARGUMENT, "split");
    assert_view_refused(view.torch = -1, SB_ERROR_ARGUMENT, "torch");
    assert_view_refused(view.time = NAN, SB_ERROR_ARGUMENT, "time");
    assert_view_refused(view.framebuffer = 9999, SB_ERROR_ARGUMENT, "framebuffer");
    assert_refused(sb_render_pixels(gallery.renderer, &gallery.view, NULL, &error), SB_ERROR_ARGUMENT, "pixels");
    picture empty = gallery_shoot(&gallery);
    assert_between(picture_grey(&empty, 0, 0), 50, 110);
    gallery_close(&gallery);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_the_host_changes_while_it_draws_does_not_spoil_the_picture),
        cmocka_unit_test(the_host_draws_into_the_picture_and_gets_it_in_its_framebuffer),
        cmocka_unit_test(the_first_frames_may_be_of_the_paint_alone),
        cmocka_unit_test(bad_views_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
