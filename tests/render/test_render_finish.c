// Finishes and wet paint.
#include "paint/view.h"
#include "render/gallery.h"

// From here the studio's key light is mirrored at the origin.
static const sb_vec3 in_the_glare = {-0.752f, -1.244f, 1.374f};

static gallery open_coated(sb_color color, sb_finish finish) {
    gallery gallery = gallery_open(NULL);
    gallery_add(&gallery, (sb_vec3){0}, 2);
    gallery_coat(&gallery, 0, 0, color, finish, 10);
    return gallery;
}

static int middle_from(gallery *gallery, sb_vec3 eye) {
    gallery->view.eye = eye;
    picture shot = gallery_shoot(gallery);
    return picture_grey(&shot, 0, 0);
}

static void gloss_has_a_highlight_that_matte_lacks(void **state) {
    gallery matte = open_coated(0x202020, SB_FINISH_MATTE), gloss = open_coated(0x202020, SB_FINISH_GLOSS);
    assert_between(middle_from(&matte, in_the_glare), 20, 70);
    assert_between(middle_from(&gloss, in_the_glare), 200, 255);
    assert_near(middle_from(&gloss, (sb_vec3){0, 0.5f, 2}), middle_from(&matte, (sb_vec3){0, 0.5f, 2}), 15);
    gallery_close(&matte);
    gallery_close(&gloss);
}

static void metal_mirrors_the_room_and_gold_tints_it(void **state) {
    gallery chrome = open_coated(0xffffff, SB_FINISH_CHROME), gold = open_coated(0xffffff, SB_FINISH_GOLD);
    int floor = middle_from(&chrome, (sb_vec3){0, 0.6f, 2}),
        lamps = middle_from(&chrome, (sb_vec3){-0.8f, -0.8f, 1.6f});
    assert_between(floor, 40, lamps - 70);
    gold.view.eye.y = -0.5f;
    picture shot = gallery_shoot(&gold);
    const uint8_t *pixel = picture_at(&shot, 0, 0);
    assert_true(pixel[0] > pixel[1] + 10 && pixel[1] > pixel[2] + 30);
    gallery_close(&chrome);
    gallery_close(&gold);
}

static void fresh_paint_shines_until_it_has_dried(void **state) {
    gallery gallery = open_coated(0x202020, SB_FINISH_MATTE);
    int dry = middle_from(&gallery, in_the_glare), last = 256;
    for (int step = 0; step < 3; step++) {
        gallery.view.time = 10 + PAINT_DRYING_SECONDS * 0.4 * step;
        int shine = middle_from(&gallery, in_the_glare);
        assert_between(shine, step ? dry + 1 : 200, last - 1);
        last = shine;
    }
    gallery.view.time = 10 + PAINT_DRYING_SECONDS;
    assert_int_equal(middle_from(&gallery, in_the_glare), dry);

    // New paint elsewhere on the canvas does not wet it again.
    gallery_coat(&gallery, 0.7f, 0.7f, 0x202020, SB_FINISH_MATTE, 30);
    gallery.view.time = 30;
    assert_near(middle_from(&gallery, in_the_glare), dry, 1);
    gallery_close(&gallery);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gloss_has_a_highlight_that_matte_lacks),
        cmocka_unit_test(metal_mirrors_the_room_and_gold_tints_it),
        cmocka_unit_test(fresh_paint_shines_until_it_has_dried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
