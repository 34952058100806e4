// Glass, emission, unlit materials, occlusion maps, maps with UVs of their own, and double-sided faces.
#include "render/gallery.h"

#define COLOR(rgb)                                                                                                     \
    "'pbrMetallicRoughness': {'baseColorFactor': [" rgb ", 1], 'metallicFactor': 0, 'roughnessFactor': 0.3"
#define GLASS(factor) ", 'extensions': {'KHR_materials_transmission': {" factor "}}"

// A pane of 1.6 m at the origin. Behind it is an unlit wall, whose colour is sRGB (188, 188, 188).
static gallery open_pane(const char *material) {
    return gallery_open(
        models_gltf("pane.gltf",
                    "'scenes': [{'nodes': [0, 1]}], 'nodes': [{'name': 'pane', 'mesh': 0, 'scale': [1.6, 1.6, 1.6]},"
                    "{'name': 'wall', 'mesh': 1, 'scale': [3.5, 3.5, 3.5], 'translation': [0, 0, -1]}],"
                    "'meshes': [{'primitives': [{" MODELS_SQUARE ", 'material': 0}]}, {'primitives': [{" MODELS_SQUARE
                    ", 'material': 1}]}], 'materials': [{%s}, {" COLOR(
                        "0.5, 0.5, 0.5") "}, 'extensions': {'KHR_materials_unlit': {}}}],"
                                         "'extensionsUsed': ['KHR_materials_unlit', 'KHR_materials_transmission', "
                                         "'KHR_materials_emissive_strength',"
                                         "'KHR_texture_transform']",
                    material));
}

static picture shoot_pane(const char *material) {
    gallery gallery = open_pane(material);
    picture shot = gallery_shoot(&gallery);
    gallery_close(&gallery);
    return shot;
}

static void glass_tints_what_is_behind_it_and_paint_on_it_is_opaque(void **state) {
    gallery gallery = open_pane(COLOR("0.1, 1, 0.1") "}" GLASS("'transmissionFactor': 1"));
    gallery_coat(&gallery, 0.4f, 0.4f, 0xe01010, SB_FINISH_MATTE, 0);
    for (sb_quality quality = SB_QUALITY_LOW; quality <= SB_QUALITY_HIGH; quality += 2) {
        gallery.view.quality = quality;
        picture shot = gallery_shoot(&gallery);
        assert_color(picture_at(&shot, 0.95f, 0), 0xbcbcbc, 1);
        // Half of the light, through a filter of (0.1, 1, 0.1), with a faint reflection of the room.
        assert_color(picture_at(&shot, -0.4f, -0.4f), 0x4cb84c, 12);
        const uint8_t *paint = picture_at(&shot, 0.4f, 0.4f);
        assert_true(paint[0] > 190 && paint[1] < 40 && paint[2] < 40);
    }
    gallery_close(&gallery);
}

// The picture's red channel is 1 at the top left and 0 at the top right.
static void a_transmission_map_says_where_it_is_glass(void **state) {
    picture shot =
        shoot_pane(COLOR("0.1, 0.1, 0.1") "}" GLASS("'transmissionFactor': 1, 'transmissionTexture': {'index': 1}"));
    picture plain = shoot_pane(COLOR("0.1, 0.1, 0.1") "}");
    assert_near(picture_grey(&shot, 0.4f, 0.4f), picture_grey(&plain, 0.4f, 0.4f), 12); // glass has finer reflections
    assert_near(picture_grey(&shot, -0.4f, 0.4f), 72, 8);
}

static void paint_on_glass_hides_the_glass_behind_it_in_any_order(void **state) {
    // One object, whose nearer pane comes first.
    testing_write("panes.mtl", "newmtl glass\nKd 0 0 1\nd 0.8\n", 28);
    gallery gallery = gallery_open(models_text("panes.obj", "mtllib panes.mtl\nusemtl glass\n"
                                                            "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"
                                                            "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nf 5 6 7 8\n"));
    gallery.view.unlit = true;
    gallery_coat(&gallery, 0, 0, 0xe01010, SB_FINISH_MATTE, 0);
    picture shot = gallery_shoot(&gallery);
    assert_color(picture_at(&shot, 0, 0), 0xe01010, 1);
    gallery_close(&gallery);
}

static void an_unlit_material_shows_its_colour_and_its_paint_as_they_are(void **state) {
    gallery gallery = open_pane(COLOR("0.2159, 0, 1") "}, 'extensions': {'KHR_materials_unlit': {}}");
    gallery_coat(&gallery, 0.4f, 0.4f, 0x20c040, SB_FINISH_MATTE, 0);
    picture shot = gallery_shoot(&gallery);
    assert_color(picture_at(&shot, -0.4f, -0.4f), 0x8000ff, 0);
    assert_color(picture_at(&shot, 0.4f, 0.4f), 0x20c040, 0);
    gallery_close(&gallery);
}

static void emissive_strength_multiplies_the_emission(void **state) {
    picture strong =
        shoot_pane(COLOR("0, 0, 0") "}, 'emissiveFactor': [0.1, 0.05, 0],"
                                    "'extensions': {'KHR_materials_emissive_strength': {'emissiveStrength': 4}}");
    picture same = shoot_pane(COLOR("0, 0, 0") "}, 'emissiveFactor': [0.4, 0.2, 0]");
    assert_alike(&strong, &same, 1);
    assert_near(picture_at(&strong, 0, 0)[0], 172, 5);
}

static void an_occlusion_map_darkens_by_its_strength(void **state) {
    picture full = shoot_pane(COLOR("0.5, 0.5, 0.5") "}, 'occlusionTexture': {'index': 1}");
    picture half = shoot_pane(COLOR("0.5, 0.5, 0.5") "}, 'occlusionTexture': {'index': 1, 'strength': 0.5}");
    assert_int_equal(picture_grey(&full, -0.4f, 0.4f), picture_grey(&half, -0.4f, 0.4f));
    assert_between(picture_grey(&half, 0.4f, 0.4f), picture_grey(&full, 0.4f, 0.4f) + 25,
                   picture_grey(&half, -0.4f, 0.4f) - 25);
}

static void an_emission_map_uses_its_own_uvs(void **state) {
    picture shot = shoot_pane(COLOR(
        "0, 0, 0") ", 'baseColorTexture': {'index': 1}}, 'emissiveFactor': [0.5, 0.5, 0.5],"
                   "'emissiveTexture': {'index': 1, 'extensions': {'KHR_texture_transform': {'offset': [0.5, 0]}}}");
    const uint8_t *top_left = picture_at(&shot, -0.4f, 0.4f);
    assert_true(top_left[1] > 180 && top_left[0] < 50);
}

static void live_paint_takes_on_the_back_of_a_double_sided_face_only(void **state) {
    for (int both = 0; both < 2; both++) {
        gallery gallery = open_pane(both ? COLOR("1, 1, 1") "}, 'doubleSided': true" : COLOR("1, 1, 1") "}");
        gallery.view.unlit = true;
        gallery.view.mode = SB_MODE_LIVE;
        assert_ok(sb_spray(gallery.world, (sb_vec3){0, 0, -0.5f}, (sb_vec3){0, 0, 1}, 0x0000ff, 20, 20, &error));
        picture shot = gallery_shoot(&gallery);
        assert_color(picture_at(&shot, 0, 0), both ? 0x0000ff : 0xffffff, 0);
        gallery_close(&gallery);
    }
}

#define UNLIT(rgb) "{" COLOR(rgb) "}, 'extensions': {'KHR_materials_unlit': {}}}"
#define PART(material) "{" MODELS_SQUARE ", 'material': " material "}"

// On the left are two parts of one object, and on the right two objects. A first object puts the materials in order.
static void of_two_surfaces_in_one_place_the_later_shows_at_every_quality(void **state) {
    // clang-format off
    gallery gallery = gallery_open(models_gltf("twins.gltf",
        "'scenes': [{'nodes': [0, 1, 2, 3]}], 'nodes': [{'mesh': 0, 'translation': [0, 0, -1]},"
        "{'mesh': 1, 'translation': [-0.6, 0, 0]}, {'mesh': 2, 'translation': [0.5, 0, 0]},"
        "{'mesh': 0, 'translation': [0.5, 0, 0]}], 'meshes': [{'primitives': [" PART("0") "]},"
        "{'primitives': [" PART("1") "," PART("0") "]}, {'primitives': [" PART("1") "]}],"
        "'materials': [" UNLIT("0, 1, 0") "," UNLIT("1, 0, 0") "], 'extensionsUsed': ['KHR_materials_unlit']"));
    // clang-format on
    for (sb_quality quality = SB_QUALITY_LOW; quality <= SB_QUALITY_HIGH; quality++) {
        gallery.view.quality = quality;
        picture shot = gallery_shoot(&gallery);
        assert_color(picture_at(&shot, -0.7f, 0), 0x00ff00, 1);
        assert_color(picture_at(&shot, 0.7f, 0), 0x00ff00, 1);
    }
    gallery_close(&gallery);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glass_tints_what_is_behind_it_and_paint_on_it_is_opaque),
        cmocka_unit_test(a_transmission_map_says_where_it_is_glass),
        cmocka_unit_test(paint_on_glass_hides_the_glass_behind_it_in_any_order),
        cmocka_unit_test(an_unlit_material_shows_its_colour_and_its_paint_as_they_are),
        cmocka_unit_test(emissive_strength_multiplies_the_emission),
        cmocka_unit_test(an_occlusion_map_darkens_by_its_strength),
        cmocka_unit_test(an_emission_map_uses_its_own_uvs),
        cmocka_unit_test(of_two_surfaces_in_one_place_the_later_shows_at_every_quality),
        cmocka_unit_test(live_paint_takes_on_the_back_of_a_double_sided_face_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
