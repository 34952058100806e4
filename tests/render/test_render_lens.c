// The view's lens: the orthographic projection, exposure, and depth of field.
#include "render/gallery.h"

static bool is_red(const uint8_t *pixel) {
    return pixel[0] > 2 * pixel[1] + 20;
}

// How many pixels of the row at `y` are red.
static int red_width(const picture *shot, float y) {
    int count = 0;
    for (int x = 0; x < GALLERY_SIZE; x++)
        count += is_red(shot->rgb[(int)((1 - y) * GALLERY_SIZE / 2)][x]);
    return count;
}

static void add_red_square(gallery *gallery, sb_vec3 center, float side) {
    sb_event fill = sb_make_event(SB_OP_FILL);
    fill.object = gallery_add(gallery, center, side);
    fill.color = 0xff0000;
    assert_ok(sb_apply(gallery->world, &fill, &error));
}

static void an_orthographic_view_shows_a_size_alike_at_any_depth(void **state) {
    gallery gallery = gallery_open(NULL);
    add_red_square(&gallery, (sb_vec3){0.5f, 0.5f, 1.5f}, 0.5f);
    add_red_square(&gallery, (sb_vec3){-0.5f, -0.5f, -30}, 0.5f);
    add_red_square(&gallery, (sb_vec3){0, 0, 2.1f}, 0.3f); // behind the eye
    gallery.view.orthographic = 2;
    for (gallery.view.quality = SB_QUALITY_LOW; gallery.view.quality <= SB_QUALITY_HIGH; gallery.view.quality++) {
        picture shot = gallery_shoot(&gallery);
        assert_near(red_width(&shot, 0.5f), GALLERY_SIZE / 4.0, 1);
        assert_near(red_width(&shot, -0.5f), GALLERY_SIZE / 4.0, 1);
        assert_int_equal(red_width(&shot, 0), 0);
        assert_true(is_red(picture_at(&shot, 0.7f, 0.7f)) && is_red(picture_at(&shot, -0.7f, -0.7f)));
    }
    // From straight above, +X is to the right, as the header says for picking.
    gallery.view.quality = SB_QUALITY_LOW;
    gallery.view.eye = (sb_vec3){0, 5, 1.4999f}, gallery.view.target = (sb_vec3){0, 0, 1.4999f};
    sb_event move = sb_make_event(SB_OP_MOVE);
    move.object = sb_object_at(gallery.world, 0);
    move.pose = (sb_pose){{0.5f, 0, 1}, {-0.70710678f, 0, 0, 0.70710678f}};
    assert_ok(sb_apply(gallery.world, &move, &error));
    picture above = gallery_shoot(&gallery);
    assert_true(is_red(picture_at(&above, 0.5f, 0.5f)));
    gallery_close(&gallery);
}

static void live_rays_are_binned_for_an_orthographic_view(void **state) {
    gallery gallery = gallery_open(NULL);
    gallery_add(&gallery, (sb_vec3){0}, 2);
    gallery_coat(&gallery, 0.7f, -0.6f, 0xff0000, SB_FINISH_MATTE, 0);
    gallery.view.eye.z = 20, gallery.view.orthographic = 2, gallery.view.mode = SB_MODE_LIVE;
    picture binned = gallery_shoot(&gallery);
    gallery.view.plain_loop = true;
    picture plain = gallery_shoot(&gallery);
    assert_true(is_red(picture_at(&binned, 0.7f, -0.6f)));
    assert_alike(&binned, &plain, 1);
    gallery_close(&gallery);
}

static double light_at(const picture *shot, float x, float y) {
    return pow((picture_grey(shot, x, y) / 255.0 + 0.055) / 1.055, 2.4);
}

static void a_stop_of_exposure_doubles_the_light_and_leaves_nothing_behind(void **state) {
    gallery galleries[] = {gallery_open(NULL), gallery_open(NULL)};
    for (int i = 0; i < 2; i++) {
        gallery_add(&galleries[i], (sb_vec3){0}, 1.6f);
        gallery_coat(&galleries[i], 0, 0, 0x808080, SB_FINISH_MATTE, 0);
        gallery_coat(&galleries[i], 0.5f, 0.5f, 0xffffff, SB_FINISH_CHROME, 0);
    }
    galleries[0].view.exposure = 1;
    picture bright = gallery_shoot(&galleries[0]);
    galleries[0].view.exposure = 0;
    picture plain = gallery_shoot(&galleries[0]), fresh = gallery_shoot(&galleries[1]);
    assert_near(light_at(&bright, 0, 0) / light_at(&plain, 0, 0), 2, 0.2);
    assert_near(light_at(&bright, 0.9f, 0) / light_at(&plain, 0.9f, 0), 2, 0.2);
    assert_alike(&plain, &fresh, 0);
    gallery_close(&galleries[0]);
    gallery_close(&galleries[1]);
}

// The share of the picture's width, in the row at `y`, that is neither fully red nor free of red.
static double soft_share(gallery *gallery, int side, float y) {
    sb_view view = gallery->view;
    view.width = view.height = side;
    uint8_t *rgb = malloc((size_t)side * (size_t)side * 3), *row = rgb + 3 * side * (int)((1 - y) * (float)side / 2);
    assert_ok(sb_update(gallery->world, &error));
    assert_ok(sb_render_pixels(gallery->renderer, &view, rgb, &error));
    int full = row[3 * (side / 2)] - row[3 * (side / 2) + 1], soft = 0;
    for (int x = 0; x < side; x++)
        soft += row[3 * x] - row[3 * x + 1] > full / 10 && row[3 * x] - row[3 * x + 1] < full * 9 / 10;
    free(rgb);
    return (double)soft / side;
}

static void only_what_is_out_of_focus_is_blurred_and_alike_at_any_size(void **state) {
    gallery gallery = gallery_open(NULL);
    add_red_square(&gallery, (sb_vec3){0, 0.5f, 0}, 0.6f);
    add_red_square(&gallery, (sb_vec3){0, -5, -18}, 6);
    assert_between(soft_share(&gallery, 200, -0.5f), 0, 0.02);
    gallery.view.blur = 0.08f;
    for (gallery.view.quality = SB_QUALITY_LOW; gallery.view.quality <= SB_QUALITY_HIGH; gallery.view.quality++) {
        gallery.view.focus = 0;
        assert_between(soft_share(&gallery, 200, 0.5f), 0, 0.02);
        double small = soft_share(&gallery, 200, -0.5f);
        assert_between(small, 0.08, 0.16);
        assert_near(soft_share(&gallery, 600, -0.5f), small, 0.02);
        gallery.view.focus = 20;
        assert_between(soft_share(&gallery, 200, 0.5f), 0.06, 0.18);
        assert_between(soft_share(&gallery, 200, -0.5f), 0, 0.02);
    }
    gallery_close(&gallery);
}

static void a_bad_lens_is_refused(void **state) {
    gallery gallery = gallery_open(NULL);
    picture shot;
    sb_view view;
    float *const fields[] = {&view.orthographic, &view.exposure, &view.blur, &view.focus};
    const char *const names[] = {"orthographic", "exposure", "blur", "focus"};
    for (int i = 0; i < 8; i++) {
        view = gallery.view;
        *fields[i / 2] = i % 2 ? NAN : -9;
        assert_refused(sb_render_pixels(gallery.renderer, &view, (uint8_t *)shot.rgb, &error), SB_ERROR_ARGUMENT,
                       names[i / 2]);
    }
    gallery_close(&gallery);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_orthographic_view_shows_a_size_alike_at_any_depth),
        cmocka_unit_test(live_rays_are_binned_for_an_orthographic_view),
        cmocka_unit_test(a_stop_of_exposure_doubles_the_light_and_leaves_nothing_behind),
        cmocka_unit_test(only_what_is_out_of_focus_is_blurred_and_alike_at_any_size),
        cmocka_unit_test(a_bad_lens_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
