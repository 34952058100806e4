// A cache is refused after any change to the model that a bake depends on.
#include "support/models.h"
#include "support/props.h"

#define LEAF "'alphaMode': 'MASK', 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0"

static void write_picture(uint8_t corner_alpha) {
    const uint8_t pixels[] = {9, 9, 9, corner_alpha, 9, 9, 9, 100, 9, 9, 9, 200, 9, 9, 9, 0};
    assert_ok(sb_write_png(testing_path("picture.png"), pixels, 2, 2, 4, &error));
}

// A leaf shields a wall from one ray, and is then removed.
static sb_world *paint_past_leaf(const char *material, uint8_t corner_alpha) {
    const char *path = models_gltf("leaf.gltf",
                                   "'scenes': [{'nodes': [0, 1]}], 'extensionsUsed': ['KHR_texture_transform'],"
                                   "'nodes': [{'mesh': 0}, {'name': 'leaf', 'mesh': 1, 'translation': [0, 0, 0.1]}],"
                                   "'meshes': [{'primitives': [{" MODELS_SQUARE "}]},"
                                   "{'primitives': [{" MODELS_SQUARE ", 'material': 0}]}], 'materials': [{%s}]",
                                   material);
    write_picture(corner_alpha);
    sb_world *world = props_world(32);
    assert_ok(sb_world_load(world, path, &error));
    props_apply(world, props_ray((sb_vec3){0, 0, 2}, (sb_vec3){0}, 0xff0000, 30, 3));
    assert_ok(sb_object_remove(world, sb_object_find(world, "leaf"), &error));
    return world;
}

static void a_changed_cut_out_does_not_fit_the_cache(void **state) {
    const char *cache = testing_path("leaf.canvases"),
               *edits[] = {LEAF "}}, 'alphaCutoff': 0.2",
                           LEAF "}, 'baseColorFactor': [1, 1, 1, 0.6]}",
                           LEAF ", 'extensions': {'KHR_texture_transform': {'offset': [0.5, 0]}}}}",
                           "'alphaMode': 'BLEND', 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}",
                           "'alphaMode': 'MASK', 'pbrMetallicRoughness': {'baseColorTexture': {'index': 1}}",
                           LEAF "}}"};
    sb_world *world = paint_past_leaf(LEAF "}}", 255);
    assert_ok(sb_cache_save(world, cache, &error));
    uint64_t first = props_hash(world);
    sb_world_destroy(world);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        world = paint_past_leaf(edits[i], i + 1 < COUNT_OF(edits) ? 255 : 0);
        assert_refused(sb_cache_load(world, cache, &error), SB_ERROR_FORMAT, "not of this painting");
        assert_int_not_equal(props_hash(world), first);
        sb_world_destroy(world);
    }
    world = paint_past_leaf(LEAF "}, 'roughnessFactor': 0.3}", 255);
    assert_ok(sb_cache_load(world, cache, &error));
    assert_true(sb_world_get_info(world)->unbaked == 0 && props_hash(world) == first);
    sb_world_destroy(world);
}

// The two meshes are alike until they bend.
static void changed_skin_weights_do_not_fit_the_cache(void **state) {
    const float positions[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};
    const uint16_t joints[] = {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0};
    const float bent[32] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1, [16] = 1, [21] = 1, [26] = 1, [28] = 1, [31] = 1};
    const char *cache = testing_path("skin.canvases");
    for (int edited = 0; edited < 2; edited++) {
        sb_world *world = props_world(32);
        sb_mesh_def def = sb_make_mesh_def(positions, 3, (const uint32_t[]){0, 1, 2}, 1);
        def.joints = joints, def.joint_count = 2;
        def.weights = (const float[]){1, 0, 0, 0, 1, 0, 0, 0, 1, (float)edited, 0, 0};
        sb_mesh mesh;
        assert_ok(sb_mesh_add(world, &def, &mesh, &error));
        assert_ok(sb_bend(world, props_place(world, mesh, "skin", props_at(0, 0, 0)), bent, 2, NULL, 0, &error));
        props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 20, 3));
        if (edited)
            assert_refused(sb_cache_load(world, cache, &error), SB_ERROR_FORMAT, "not of this painting");
        else
            assert_ok(sb_cache_save(world, cache, &error));
        sb_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changed_cut_out_does_not_fit_the_cache),
        cmocka_unit_test(changed_skin_weights_do_not_fit_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
