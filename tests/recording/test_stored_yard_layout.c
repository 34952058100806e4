// Paintings of yard-1 rely on its shapes, canvases and paint UVs. The figures here are those of release 1.1's yard.
#include "support/testing.h"

#include "base/hash.h"

static void check_layout(float density, uint64_t expected) {
    sb_world_def def = sb_make_world_def(NULL);
    def.density = density;
    def.min_scene_texels = 4000000; // as in the game, where it makes canvases follow their textures
    sb_world *world;
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(world, SOURCE_DIR "/assets/yard-1.glb", &error));
    uint64_t hash = 0;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        const sb_object_info *info = sb_object_get_info(world, sb_object_at(world, i));
        const sb_geometry *geometry = info->geometry;
        hash = hash_mix(hash_mix(hash_text(hash, info->name), (uint64_t)info->width), (uint64_t)info->height);
        for (size_t corner = 0; corner < 3 * (size_t)geometry->triangle_count; corner++) {
            size_t vertex = geometry->indices[corner];
            hash = hash_bytes(hash, geometry->positions + 3 * vertex, 3 * sizeof(float));
            hash = hash_bytes(hash, geometry->normals + 3 * vertex, 3 * sizeof(float));
            hash = hash_bytes(hash, geometry->paint_uvs + 2 * vertex, 2 * sizeof(float));
        }
    }
    assert_int_equal(sb_world_get_info(world)->fingerprint, 0xb5a70c0feab84275);
    assert_int_equal(hash, expected);
    sb_world_destroy(world);
}

// At a low density each canvas follows its textures instead.
static void the_layout_is_that_of_the_release_at_every_density(void **state) {
    check_layout(64, 0x06077fbcf4b7e027);
    check_layout(512, 0x4e5167780eeb8cf1);
    check_layout(1024, 0xb149a1610255ef4a);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_layout_is_that_of_the_release_at_every_density)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
