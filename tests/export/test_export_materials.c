// Painted materials that need more than a copy with new maps.
#include "exports.h"

#define TEXTURED "'pbrMetallicRoughness': {'baseColorTexture': {'index': 1}}"

static void a_mesh_with_no_material_does_not_become_metal(void **state) {
    for (int glossy = 0; glossy < 2; glossy++) {
        sb_world *world = exports_open(models_wall("{" MODELS_SQUARE "}", ""), 64);
        exports_spray(world, 0, 0, 0xff0000, glossy ? SB_FINISH_GLOSS : SB_FINISH_MATTE);
        model after = exports_model(world, "plain");
        const cJSON *pbr = exports_at(exports_material(&after, 0, 0), "pbrMetallicRoughness");
        if (glossy) {
            exports_decoded finish = exports_texture(&after, exports_at(pbr, "metallicRoughnessTexture"));
            assert_pixel(finish, 0.05, 0.05, 0xffe600);
            free(finish.pixels);
        } else {
            assert_near(exports_number(pbr, "metallicFactor"), 0, 0);
        }
        model_free(&after);
    }
}

static void paint_is_laid_over_a_texture_that_cannot_be_decoded(void **state) {
    static const char ktx2[] = "\xabKTX 20\xbb\r\n\x1a\n and the rest";
    for (int sides = 1; sides <= 2; sides++) {
        const char *path = sides == 1 ? models_wall("{" MODELS_SQUARE ", 'material': 0}", "{" TEXTURED "}")
                                      : models_wall("{'attributes': {'POSITION': 0, 'TEXCOORD_0': 3}, 'indices': 2,"
                                                    "'material': 0}",
                                                    "{" TEXTURED ", 'doubleSided': true}");
        models_text("picture.png", ktx2);
        sb_world *world = exports_open(path, 64);
        exports_spray(world, 0, 0, 0xff0000, SB_FINISH_MATTE);
        model after = exports_model(world, "overlay");
        assert_near(exports_number(exports_primitive(&after, 0, 0), "material"), 0, 0);
        assert_near(exports_number(exports_primitive(&after, 0, 0), "attributes/POSITION"), 0, 0);
        assert_null(exports_primitive(&after, 0, sides + 1));
        for (int side = 1; side <= sides; side++) {
            vec4s positions[16];
            exports_values(&after, exports_primitive(&after, 0, side), "attributes/POSITION", positions);
            assert_near(positions[0].z, side == 1 ? 4e-4 : -4e-4, 1e-4);
            const cJSON *material = exports_material(&after, 0, side);
            assert_string_equal(document_text(material, "alphaMode"), "BLEND");
            exports_decoded paint =
                exports_texture(&after, exports_at(material, "pbrMetallicRoughness/baseColorTexture"));
            assert_pixel(paint, 0.5, 0.5, 0xff0000);
            assert_true(exports_pixel(paint, 0.5, 0.5)[3] == 255 && exports_pixel(paint, 0.15, 0.15)[3] == 0);
            free(paint.pixels);
        }
        model_free(&after);
    }
}

static model paint_avatar(const char *material, const char *root) {
    const char *path = models_gltf("avatar.vrm",
                                   "'scenes': [{'nodes': [0]}], 'nodes': [{'name': 'wall', 'mesh': 0}], %s"
                                   "'meshes': [{'primitives': [{" MODELS_SQUARE ", 'material': 0}]}],"
                                   "'materials': [{'name': 'skin', " TEXTURED "%s}]",
                                   root, material);
    sb_world *world = exports_open(path, 64);
    exports_spray(world, 0, 0, 0xff00ff, SB_FINISH_MATTE);
    return exports_model(world, "avatar");
}

static void expect_shade(const model *read, const cJSON *reference, sb_color top_right) {
    exports_decoded shade = exports_texture(read, reference);
    assert_pixel(shade, 0.5, 0.5, 0xff00ff);
    assert_pixel(shade, 0.9, 0.1, top_right);
    free(shade.pixels);
}

static void a_toon_material_has_paint_on_its_shaded_side(void **state) {
    model after = paint_avatar(", 'extensions': {'VRMC_materials_mtoon': {'shadeColorFactor': [0.5, 0.4, 0.4],"
                               "'shadeMultiplyTexture': {'index': 1}, 'matcapTexture': {'index': 0}}}",
                               "");
    const cJSON *toon = document_extension(exports_material(&after, 0, 0), "VRMC_materials_mtoon");
    expect_shade(&after, exports_at(toon, "shadeMultiplyTexture"), 0x00ff00);
    assert_near(exports_number(toon, "shadeColorFactor/1"), 0.4, 1e-6);
    assert_near(exports_number(toon, "matcapTexture/index"), 0, 0);
    model_free(&after);

    after = paint_avatar(", 'extensions': {'VRMC_materials_mtoon': {'shadeColorFactor': [0, 0, 0.5]}}", "");
    toon = document_extension(exports_material(&after, 0, 0), "VRMC_materials_mtoon");
    expect_shade(&after, exports_at(toon, "shadeMultiplyTexture"), 0x0000ff);
    assert_near(exports_number(toon, "shadeColorFactor/0"), 0.5, 0);
    model_free(&after);
}

static void vrm_0_lists_the_painted_material(void **state) {
    model after =
        paint_avatar("", "'extensions': {'VRM': {'materialProperties': [{'name': 'skin', 'shader': 'VRM/MToon',"
                         "'textureProperties': {'_MainTex': 1, '_ShadeTexture': 1, '_SphereAdd': 0}}]}},");
    const cJSON *entry = exports_at(after.source.document.json.root, "extensions/VRM/materialProperties/1");
    const cJSON *material = exports_material(&after, 0, 0);
    assert_string_equal(document_text(entry, "name"), "skin_wall");
    assert_string_equal(document_text(entry, "shader"), "VRM/MToon");
    assert_near(exports_number(entry, "textureProperties/_MainTex"),
                exports_number(material, "pbrMetallicRoughness/baseColorTexture/index"), 0);
    assert_near(exports_number(entry, "textureProperties/_SphereAdd"), 0, 0);
    expect_shade(&after, exports_at(document_extension(material, DOCUMENT_TOON_MAPS), "_ShadeTexture"), 0x00ff00);
    model_free(&after);
    size_t size;
    uint8_t *file = exports_read(testing_path("avatar"), "model.glb", &size);
    assert_null(memmem(file, size, DOCUMENT_TOON_MAPS, strlen(DOCUMENT_TOON_MAPS)));
    free(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_with_no_material_does_not_become_metal),
        cmocka_unit_test(paint_is_laid_over_a_texture_that_cannot_be_decoded),
        cmocka_unit_test(a_toon_material_has_paint_on_its_shaded_side),
        cmocka_unit_test(vrm_0_lists_the_painted_material),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
