// Finishes and wet paint.
#include "render/gallery.h"
#include "shaders/paint/constants.glsl"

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

// In the alley, the wall at x = -2 is in the sun and the one at x = 2 is in the shade.
static void in_sun_and_in_shade_metal_has_a_bright_sky_and_a_dark_horizon(void **state) {
    sb_world_def def = testing_world_def();
    def.texture_size = 128;
    gallery gallery = gallery_open_with(def, SOURCE_DIR "/assets/alley-1.glb");
    for (int test = 0; test < 4; test++) {
        float side = test % 2 ? 1 : -1;
        sb_event spray = sb_make_event(SB_OP_SPRAY);
        spray.from = gallery.view.eye = (sb_vec3){side * 0.7f, 1.6f, test % 2 ? 5.2f : -5};
        spray.dir.x = side;
        spray.angle = 50, spray.amount = 500, spray.color = 0xffffff;
        spray.finish = test < 2 ? SB_FINISH_CHROME : SB_FINISH_GOLD;
        assert_ok(sb_apply(gallery.world, &spray, &error));
        gallery.view.target = (sb_vec3){side * 2, 1.6f, spray.from.z};
        gallery.view.fov = 30;
        picture shot = gallery_shoot(&gallery);
        int bright = 0, dark = 0, mustard = 0;
        for (int i = 0; i < GALLERY_SIZE * GALLERY_SIZE; i++) {
            const uint8_t *pixel = shot.rgb[i / GALLERY_SIZE][i % GALLERY_SIZE];
            bright += pixel[0] > 200;
            dark += pixel[0] < 130;
            mustard += pixel[0] < 190 && pixel[1] > 0.8 * pixel[0];
        }
        assert_between(bright, 1000, 7000);
        assert_between(dark, 300, 5000);
        if (spray.finish == SB_FINISH_GOLD)
            assert_between(mustard, 0, 300);
    }
    gallery_close(&gallery);
}

static void a_nearly_full_coat_on_white_keeps_its_colour(void **state) {
    gallery gallery = gallery_open(NULL);
    gallery_add(&gallery, (sb_vec3){0}, 2);
    // This amount leaves a film of 2.3 in the middle, which covers 90%.
    assert_ok(sb_spray(gallery.world, (sb_vec3){0, 0, 1}, (sb_vec3){0, 0, -1}, 0xff0000, 45, 2.41f, &error));
    picture lit = gallery_shoot(&gallery);
    gallery.view.unlit = true;
    picture unlit = gallery_shoot(&gallery);
    assert_color(picture_at(&unlit, 0, 0), 0xff5959, 2);
    assert_true(picture_at(&lit, 0, 0)[0] > 220 && picture_at(&lit, 0, 0)[1] < 50);
    gallery_close(&gallery);
}

static void fresh_paint_shines_until_it_has_dried(void **state) {
    gallery gallery = open_coated(0x202020, SB_FINISH_MATTE);
    int dry = middle_from(&gallery, in_the_glare), last = 256;
    for (int step = 0; step < 3; step++) {
        gallery.view.time = 10 + WET_SECONDS * 0.4 * step;
        int shine = middle_from(&gallery, in_the_glare);
        assert_between(shine, dry + (step ? 1 : 40), last - 1);
        last = shine;
    }
    gallery.view.time = 10 + WET_SECONDS;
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
        cmocka_unit_test(in_sun_and_in_shade_metal_has_a_bright_sky_and_a_dark_horizon),
        cmocka_unit_test(a_nearly_full_coat_on_white_keeps_its_colour),
        cmocka_unit_test(fresh_paint_shines_until_it_has_dried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
