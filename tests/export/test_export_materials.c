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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_with_no_material_does_not_become_metal),
        cmocka_unit_test(paint_is_laid_over_a_texture_that_cannot_be_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
