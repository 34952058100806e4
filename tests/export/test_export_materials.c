// Painted materials that need more than a copy with new maps.
#include "exports.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_with_no_material_does_not_become_metal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
