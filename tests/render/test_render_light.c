// Shadows, ambient light, materials under light, and the presets.
#include "base/color.h"
#include "render/gallery.h"
#include "render/preset.h"
#include "support/animated.h"

#define GREY "'pbrMetallicRoughness': {'baseColorFactor': [0.3, 0.3, 0.3, 1], 'metallicFactor': 0"

// A wall of 4 m, and a prop of 0.4 m that stands 0.5 m before it. The sun is 45 degrees round towards +x and 25
// up, so the prop's shadow falls 0.5 m to its left and 0.33 m below it.
static gallery open_yard(const char *wall_material, const char *prop_material) {
    return gallery_open(models_gltf(
        "yard.gltf",
        "'scenes': [{'nodes': [0, 1, 2]}], 'nodes': [{'name': 'wall', 'mesh': 0, 'scale': [4, 4, 4]},"
        "{'name': 'prop_card', 'mesh': 1, 'scale': [0.4, 0.4, 0.4], 'translation': [0, 0, 0.5]},"
        "{'name': 'sun', 'rotation': [-0.19996, 0.37361, 0.08283, 0.90198],"
        "'extensions': {'KHR_lights_punctual': {'light': 0}}}],"
        "'meshes': [{'primitives': [{" MODELS_SQUARE ", 'material': 0}]}, {'primitives': [{" MODELS_SQUARE
        ", 'material': 1}]}],"
        "'materials': [{'name': 'wall', %s}, {'name': 'card', %s}], 'extensionsUsed': ['KHR_lights_punctual'],"
        "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'directional'}]}}",
        wall_material, prop_material));
}

// Puts the prop's shadow at this height.
static void place_prop(gallery *gallery, float y, float turn) {
    sb_pose pose = {{0, y + 0.33f, 0.5f}, {0, turn, 0, 1 - turn}};
    assert_ok(sb_move(gallery->world, sb_object_find(gallery->world, "prop_card"), pose, &error));
}

static void a_props_shadow_goes_with_it_in_every_preset(void **state) {
    gallery gallery = open_yard(GREY "}", GREY "}");
    int sunlit[SB_QUALITY_HIGH + 1];
    for (sb_quality quality = SB_QUALITY_LOW; quality <= SB_QUALITY_HIGH; quality++) {
        gallery.view.quality = quality;
        place_prop(&gallery, 0, 0);
        picture before = gallery_shoot(&gallery);
        sunlit[quality] = picture_grey(&before, -0.5f, 0.6f);
        assert_near(sunlit[quality], sunlit[SB_QUALITY_LOW], 6);
        assert_between(picture_grey(&before, -0.5f, 0), 60, sunlit[quality] - 60);

        place_prop(&gallery, 0.6f, 0);
        picture after = gallery_shoot(&gallery);
        assert_near(picture_grey(&after, -0.5f, 0), sunlit[quality], 4);
        assert_near(picture_grey(&after, -0.5f, 0.6f), picture_grey(&before, -0.5f, 0), 6);

        place_prop(&gallery, 0, 0);
        after = gallery_shoot(&gallery);
        assert_alike(&after, &before, 0);
    }
    assert_ok(sb_object_remove(gallery.world, sb_object_find(gallery.world, "prop_card"), &error));
    picture shot = gallery_shoot(&gallery);
    assert_near(picture_grey(&shot, -0.5f, 0), sunlit[SB_QUALITY_HIGH], 4);
    gallery_close(&gallery);
}

static void only_a_double_sided_back_shows_and_what_is_masked_casts_no_shadow(void **state) {
    const char *glowing = "'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 0.1], 'metallicFactor': 0},"
                          "'emissiveFactor': [0, 0.5, 0]";
    const char *kinds[] = {"", ", 'doubleSided': true", ", 'doubleSided': true, 'alphaMode': 'MASK'"};
    for (int kind = 0; kind < 3; kind++) {
        char material[200];
        snprintf(material, sizeof material, "%s%s", glowing, kinds[kind]);
        gallery gallery = open_yard(GREY "}", material);
        place_prop(&gallery, 0, 1);
        picture shot = gallery_shoot(&gallery);
        const uint8_t *middle = picture_at(&shot, 0, 0.44f);
        assert_int_equal(middle[1] > middle[0] + 100, kind == 1);
        assert_int_equal(picture_grey(&shot, -0.5f, 0) < picture_grey(&shot, -0.5f, 0.6f) - 60, kind != 2);
        gallery_close(&gallery);
    }
}

// The picture's left half, read as a normal map, leans right at the top and left at the bottom.
static void paint_follows_the_relief_and_keeps_its_hue(void **state) {
    gallery gallery = open_yard(GREY "}, 'normalTexture': {'index': 1, 'scale': 0.5}", GREY "}");
    place_prop(&gallery, 1.5f, 0);
    gallery_coat(&gallery, -0.6f, 0.5f, 0xc03090, SB_FINISH_MATTE, 0);
    gallery_coat(&gallery, -0.6f, -0.5f, 0xc03090, SB_FINISH_MATTE, 0);
    picture shot = gallery_shoot(&gallery);
    assert_true(picture_grey(&shot, -0.6f, 0.5f) > picture_grey(&shot, -0.6f, -0.5f) + 30);
    const uint8_t *lit = picture_at(&shot, -0.6f, 0.5f);
    assert_near((double)lit[1] / lit[0], 0x30 / (double)0xc0, 0.1);
    assert_near((double)lit[2] / lit[0], 0x90 / (double)0xc0, 0.06);
    gallery_close(&gallery);
}

static void ambient_light_dims_under_a_roof_until_it_is_moved(void **state) {
    gallery gallery = gallery_open(NULL);
    gallery.view.quality = SB_QUALITY_MEDIUM;
    gallery.view.eye.z = 0.5f;
    gallery_add(&gallery, (sb_vec3){0}, 8);
    picture open = gallery_shoot(&gallery);
    // It is behind the eye. In the key light's shadow alone the wall would be at 170.
    sb_object roof = gallery_add(&gallery, (sb_vec3){0, 0, 0.6f}, 8);
    picture covered = gallery_shoot(&gallery);
    assert_between(picture_grey(&covered, 0, 0), 80, 125);
    assert_ok(sb_object_remove(gallery.world, roof, &error));
    covered = gallery_shoot(&gallery);
    assert_alike(&covered, &open, 0);
    gallery_close(&gallery);
}

static void the_studio_shows_a_model_alike_at_any_size(void **state) {
    const float sides[] = {1, 0.008f, 19000};
    picture first;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        gallery gallery = gallery_open(NULL);
        gallery.view.quality = SB_QUALITY_MEDIUM;
        gallery_add(&gallery, (sb_vec3){sides[i] * 3, 0, 0}, sides[i]);
        gallery_add(&gallery, (sb_vec3){sides[i] * 3, 0, sides[i] / 4}, sides[i] / 3);
        sb_view_frame(&gallery.view, gallery.world);
        picture shot = gallery_shoot(&gallery);
        first = i == 0 ? shot : first;
        assert_alike(&shot, &first, 12);
        gallery_close(&gallery);
    }
    // White paper, under a sun of 2 and a world of 0.3 as in a path tracer's default light.
    assert_near(picture_grey(&first, 0.55f, 0.55f), color_to_srgb(2 / (float)M_PI * 0.687f + 0.3f) * 255, 15);
    assert_between(picture_grey(&first, -0.98f, 0), 50, 110);
    assert_between(picture_grey(&first, 0, 0.98f), 50, 110);
}

static void every_preset_smooths_edges_and_auto_picks_by_driver(void **state) {
    gallery gallery = gallery_open(NULL);
    sb_object card = gallery_add(&gallery, (sb_vec3){0}, 1);
    assert_ok(sb_move(gallery.world, card, (sb_pose){.rotation = {0, 0, 0.15f, 1}}, &error));
    picture shots[SB_QUALITY_HIGH + 1];
    for (sb_quality quality = SB_QUALITY_AUTO; quality <= SB_QUALITY_HIGH; quality++) {
        gallery.view.quality = quality;
        shots[quality] = gallery_shoot(&gallery);
        int between = 0;
        for (int i = 0; i < GALLERY_SIZE * GALLERY_SIZE; i++) {
            int green = shots[quality].rgb[i / GALLERY_SIZE][i % GALLERY_SIZE][1];
            between += green > 110 && green < 205;
        }
        assert_between(between, 80, 400); // the outline is 192 pixels long
    }
    gpu_class driver = gpu_class_of(sb_world_get_info(gallery.world)->gl_renderer);
    assert_alike(&shots[SB_QUALITY_AUTO], &shots[SB_QUALITY_LOW + driver], 0);
    gallery_close(&gallery);
}

static void only_a_strong_gpu_with_time_to_spare_gets_multisampling_unasked(void **state) {
    const char *weak[] = {"Mesa Intel(R) UHD Graphics 620 (KBL GT2)", "AMD Radeon Graphics (radeonsi, renoir)",
                          "AMD Radeon RX Vega 10 Graphics", "NVIDIA GeForce GT 710/PCIe/SSE2", "a new chip"};
    const char *strong[] = {"NVIDIA GeForce RTX 3060/PCIe/SSE2", "AMD Radeon RX 6700 XT (radeonsi, navi22)",
                            "Mesa Intel(R) Arc(tm) A770 Graphics (DG2)"};
    for (size_t i = 0; i < COUNT_OF(weak); i++) {
        preset chosen = preset_for(SB_QUALITY_AUTO, gpu_class_of(weak[i]), 1);
        assert_true(chosen.samples == 1 && chosen.ssao);
        assert_int_equal(preset_for(SB_QUALITY_HIGH, gpu_class_of(weak[i]), 0.5f).samples, 4);
    }
    for (size_t i = 0; i < COUNT_OF(strong); i++) {
        assert_int_equal(preset_for(SB_QUALITY_AUTO, gpu_class_of(strong[i]), 1).samples, 4);
        assert_int_equal(preset_for(SB_QUALITY_AUTO, gpu_class_of(strong[i]), 0.8f).samples, 1);
    }
}

// The key light throws the middle of the flag, half a metre above the floor, to (-0.3, -0.5, -0.55).
static void an_animated_model_has_a_shadow_in_the_studio_that_follows_its_clip(void **state) {
    gallery gallery = gallery_open(animated_write("flag.glb", false));
    gallery.view.eye = (sb_vec3){-0.3f, 1.5f, -0.56f};
    gallery.view.target = (sb_vec3){-0.3f, -0.5f, -0.55f};
    picture still = gallery_shoot(&gallery);
    sb_event slide = sb_make_event(SB_OP_ANIMATE);
    slide.at = 2;
    assert_ok(sb_apply(gallery.world, &slide, &error));
    picture moved = gallery_shoot(&gallery);
    assert_near(picture_grey(&still, 0, 0), 0.7 * picture_grey(&moved, 0, 0), 2);
    gallery_close(&gallery);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_props_shadow_goes_with_it_in_every_preset),
        cmocka_unit_test(only_a_double_sided_back_shows_and_what_is_masked_casts_no_shadow),
        cmocka_unit_test(paint_follows_the_relief_and_keeps_its_hue),
        cmocka_unit_test(ambient_light_dims_under_a_roof_until_it_is_moved),
        cmocka_unit_test(the_studio_shows_a_model_alike_at_any_size),
        cmocka_unit_test(an_animated_model_has_a_shadow_in_the_studio_that_follows_its_clip),
        cmocka_unit_test(every_preset_smooths_edges_and_auto_picks_by_driver),
        cmocka_unit_test(only_a_strong_gpu_with_time_to_spare_gets_multisampling_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
