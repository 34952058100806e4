// Dusk, point and spot lights, the torch, and wet ground.
#include "base/color.h"
#include "render/gallery.h"

#define MATTE "'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0.5, 0.5, 1], 'metallicFactor': 0}"
#define LIGHT(number) "'extensions': {'KHR_lights_punctual': {'light': " #number "}}"

// Turns that put the sun behind the wall, 40 and 5 degrees above the horizon, and 20 below it.
#define AFTERNOON "[0, 0.93969, 0.34202, 0]"
#define DUSK "[0, 0.99905, 0.04362, 0]"
#define NIGHT "[0, 0.98481, -0.17365, 0]"

// A wall of 4 m that faces +z, a card of 0.3 m that is 1 m before it, and a lamp 2 m before it that points at it.
static gallery open_lit(const char *sun_turn, float sun_lux, const char *lamp) {
    return gallery_open(models_gltf(
        "lit.gltf",
        "'scenes': [{'nodes': [0, 1, 2, 3]}], 'nodes': [{'name': 'wall', 'mesh': 0, 'scale': [4, 4, 4]},"
        "{'name': 'card', 'mesh': 0, 'scale': [0.3, 0.3, 0.3], 'translation': [0, -0.3, 1]},"
        "{'rotation': %s, " LIGHT(0) "}, {'translation': [0, 0, 2], " LIGHT(
            1) "}],"
               "'meshes': [{'primitives': [{" MODELS_SQUARE ", 'material': 0}]}], 'materials': [{" MATTE "}],"
               "'extensionsUsed': ['KHR_lights_punctual'],"
               "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'directional', 'intensity': %g, "
               "'color': [1, 0.6, 0.3]}, {%s}]}}",
        sun_turn, sun_lux, lamp));
}

#define NO_LAMP "'type': 'point', 'intensity': 0"

// The linear light of the pixel that shows a point of the wall.
static double wall_light(const picture *shot, float x, float y, int channel) {
    return color_to_linear((float)picture_at(shot, x, y)[channel] / 255);
}

static void a_lamp_follows_the_inverse_square_law_in_the_suns_units(void **state) {
    const float scales[] = {1, 50000};
    for (sb_quality quality = SB_QUALITY_LOW; quality <= SB_QUALITY_MEDIUM; quality++) {
        char lamp[100];
        float lux = scales[quality - SB_QUALITY_LOW];
        snprintf(lamp, sizeof lamp, "'type': 'point', 'color': [1, 0, 0], 'intensity': %g", 2 * lux);
        gallery gallery = open_lit(NIGHT, lux, lamp);
        gallery.view.quality = quality;
        picture shot = gallery_shoot(&gallery);
        // At dusk, as many lux as the sun has show as 1.09. The wall reflects half, and a tenth is added for bounces.
        for (int step = 0; step < 2; step++) {
            double x = 0.9 * step, distance2 = 4 + x * x + 0.25, facing = 2 / sqrt(distance2);
            double wanted = 0.5 * 1.09 * 2 / distance2 * (facing + 0.1);
            assert_near(wall_light(&shot, (float)x, 0.5f, 0) - wall_light(&shot, (float)x, 0.5f, 1), wanted,
                        wanted * 0.15);
        }
        gallery_close(&gallery);
    }
}

static void a_spot_lights_its_cone_and_casts_shadows_that_follow_what_moves(void **state) {
    for (sb_quality quality = SB_QUALITY_LOW; quality <= SB_QUALITY_MEDIUM; quality++) {
        gallery gallery = open_lit(
            NIGHT, 1, "'type': 'spot', 'intensity': 4, 'spot': {'innerConeAngle': 0.4, 'outerConeAngle': 0.5}");
        // From here the card hides none of its shadow, which is around (0, -0.6). The picture is shifted by 0.9.
        gallery.view.eye.x = gallery.view.target.x = 0.9f;
        gallery.view.quality = quality;
        picture shot = gallery_shoot(&gallery);
        int lit = picture_grey(&shot, -0.7f, 0.6f);
        assert_between(lit, 160, 210);
        assert_between(picture_grey(&shot, 0.6f, 0), 10, 60);
        assert_between(picture_grey(&shot, -0.75f, -0.6f), 30, lit - 80);

        assert_ok(
            sb_move(gallery.world, sb_object_find(gallery.world, "card"), (sb_pose){{0, 0.3f, 1}, {.w = 1}}, &error));
        shot = gallery_shoot(&gallery);
        assert_near(picture_grey(&shot, -0.7f, -0.6f), lit, 6);
        // The low preset's lamps are baked, and have no shadows of things that move.
        assert_int_equal(picture_grey(&shot, -0.75f, 0.6f) < lit - 80, quality != SB_QUALITY_LOW);
        gallery_close(&gallery);
    }
}

static void a_lamp_has_a_halo_at_dusk_unless_it_is_hidden(void **state) {
    gallery gallery = open_lit(DUSK, 1, "'type': 'point', 'intensity': 9, 'color': [0, 1, 0]");
    gallery.view.eye = (sb_vec3){5, 0, 2};
    gallery.view.target = (sb_vec3){0, 0, 2};
    picture shot = gallery_shoot(&gallery);
    assert_between(picture_at(&shot, 0, 0)[1], 220, 255);
    gallery.view.eye = (sb_vec3){0, 0, -1.5f};
    assert_ok(sb_move(gallery.world, sb_object_find(gallery.world, "wall"), (sb_pose){{0, 0, -1}, {.y = 1}}, &error));
    shot = gallery_shoot(&gallery);
    assert_between(picture_at(&shot, 0, 0)[1], 20, picture_at(&shot, 0, 0)[0]);
    gallery_close(&gallery);
}

static void count_warning(void *user, const char *message) {
    *(int *)user += strstr(message, "33 point and spot lights") != NULL;
}

static void lamps_past_the_limit_are_a_warning_and_the_faintest_go(void **state) {
    char nodes[4000] = "", numbers[200] = "";
    for (int i = 0; i < 32; i++) {
        snprintf(nodes + strlen(nodes), sizeof nodes - strlen(nodes), ", {'translation': [0, 0, 2], " LIGHT(2) "}");
        snprintf(numbers + strlen(numbers), sizeof numbers - strlen(numbers), ", %d", i + 3);
    }
    int warnings = 0;
    sb_world_def def = testing_world_def();
    def.warn = count_warning, def.user = &warnings;
    gallery gallery = gallery_open_with(
        def, models_gltf("many.gltf",
                         "'scenes': [{'nodes': [0, 1, 2%s]}], 'nodes': [{'mesh': 0}, {'rotation': " NIGHT ", " LIGHT(
                             0) "},"
                                "{'translation': [0, 0, 0.2], " LIGHT(
                                    1) "}%s],"
                                       "'meshes': [{'primitives': [{" MODELS_SQUARE
                                       ", 'material': 0}]}], 'materials': [{" MATTE "}],"
                                       "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'directional'},"
                                       "{'type': 'point', 'color': [1, 0, 0], 'intensity': 0.09},"
                                       "{'type': 'point', 'color': [0, 1, 0], 'intensity': 0.1}]}}",
                         numbers, nodes));
    assert_int_equal(warnings, 1);
    picture shot = gallery_shoot(&gallery);
    assert_true(picture_at(&shot, 0, 0)[0] < 60 && picture_at(&shot, 0, 0)[1] > 130);
    gallery_close(&gallery);
}

static void the_sky_darkens_as_the_sun_sinks_and_glows_in_its_colour(void **state) {
    const char *times[] = {AFTERNOON, DUSK, NIGHT};
    int last = 256;
    for (int i = 0; i < 3; i++) {
        gallery gallery = open_lit(times[i], 1, NO_LAMP);
        gallery.view.eye = (sb_vec3){10, 0, 0};
        gallery.view.target = (sb_vec3){10, 0, 1};
        picture away = gallery_shoot(&gallery);
        gallery.view.target.z = -1;
        picture towards = gallery_shoot(&gallery);
        assert_between(picture_grey(&away, 0, 0.9f), 15, last - 30);
        last = picture_grey(&away, 0, 0.9f);
        const uint8_t *glow = picture_at(&towards, 0.6f, 0.05f);
        if (i == 1)
            assert_true(glow[0] > glow[2] + 40 && glow[0] > picture_at(&away, 0.6f, 0.05f)[0] + 70);
        gallery_close(&gallery);
    }
}

static void the_torch_lights_the_middle_of_the_picture_and_keeps_colours(void **state) {
    gallery gallery = open_lit(NIGHT, 1, NO_LAMP);
    gallery_coat(&gallery, 0, 0.2f, 0xc03090, SB_FINISH_MATTE, 0);
    gallery.view.fov = 90;
    picture dark = gallery_shoot(&gallery);
    gallery.view.torch = 1;
    picture lit = gallery_shoot(&gallery);
    assert_between(picture_grey(&dark, 0, 0.1f), 5, 50);
    assert_color(picture_at(&lit, 0, 0.1f), 0xc03090, 14);
    assert_int_equal(picture_grey(&lit, 0.85f, 0), picture_grey(&dark, 0.85f, 0));
    gallery_close(&gallery);
}

// Looks along a floor to where it would mirror a lamp.
static int floor_under_a_lamp(float roughness, sb_quality quality) {
    gallery gallery = gallery_open(
        models_gltf("floor.gltf",
                    "'scenes': [{'nodes': [0, 1, 2]}], 'nodes': [{'mesh': 0, 'scale': [12, 12, 12], 'rotation': "
                    "[-0.7071, 0, 0, 0.7071]},"
                    "{'rotation': " NIGHT ", " LIGHT(0) "}, {'translation': [0, 2, -4], " LIGHT(
                        1) "}],"
                           "'meshes': [{'primitives': [{" MODELS_SQUARE
                           ", 'material': 0}]}], 'materials': [{'pbrMetallicRoughness':"
                           "{'baseColorFactor': [0.05, 0.05, 0.05, 1], 'metallicFactor': 0, 'roughnessFactor': %g}}],"
                           "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'directional'}, {'type': "
                           "'point', 'intensity': 20}]}}",
                    roughness));
    gallery.view.eye = (sb_vec3){0, 2, 4};
    gallery.view.quality = quality;
    picture shot = gallery_shoot(&gallery);
    gallery_close(&gallery);
    return picture_grey(&shot, 0, 0);
}

static void wet_ground_mirrors_a_lamp(void **state) {
    for (sb_quality quality = SB_QUALITY_LOW; quality <= SB_QUALITY_MEDIUM; quality++) {
        assert_between(floor_under_a_lamp(0.9f, quality), 20, 70);
        assert_between(floor_under_a_lamp(0.2f, quality), 200, 255);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lamp_follows_the_inverse_square_law_in_the_suns_units),
        cmocka_unit_test(a_spot_lights_its_cone_and_casts_shadows_that_follow_what_moves),
        cmocka_unit_test(a_lamp_has_a_halo_at_dusk_unless_it_is_hidden),
        cmocka_unit_test(lamps_past_the_limit_are_a_warning_and_the_faintest_go),
        cmocka_unit_test(the_sky_darkens_as_the_sun_sinks_and_glows_in_its_colour),
        cmocka_unit_test(the_torch_lights_the_middle_of_the_picture_and_keeps_colours),
        cmocka_unit_test(wet_ground_mirrors_a_lamp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
