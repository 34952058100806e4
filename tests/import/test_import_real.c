// The files of Debian's assimp-testmodels, which come from many programs: each loads, or is refused with a cause.
#include "support/testing.h"

#include <fnmatch.h>
#include <ftw.h>

#define MODELS "/usr/share/assimp/models"

static int loaded;
static sb_error refusal;

// Returns the scene's area, or 0 if it is refused.
static double load(const char *path) {
    sb_world_def def = sb_make_world_def(NULL);
    sb_world *world;
    assert_ok(sb_world_create(&def, &world, &error));
    refusal = (sb_error){0};
    if (sb_world_load(world, path, &refusal) != SB_OK) {
        assert_true(refusal.code == SB_ERROR_FORMAT || refusal.code == SB_ERROR_LIMIT);
        assert_memory_equal(refusal.message, path, strlen(path));
        assert_between((double)(strlen(refusal.message) - strlen(path)), 15, sizeof refusal.message);
    }
    double area = 0;
    for (uint32_t i = 0; i < sb_object_count(world); i++)
        area += sb_object_get_info(world, sb_object_at(world, i))->area;
    sb_world_destroy(world);
    return area;
}

static int visit(const char *path, const struct stat *status, int kind, struct FTW *place) {
    if (kind == FTW_F && fnmatch("*.@(gltf|glb|obj|fbx|dae|ply|stl|3ds)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
        loaded += load(path) > 0;
    return 0;
}

static void each_loads_or_says_why_not(void **state) {
    assert_int_equal(nftw(MODELS, visit, 16, FTW_PHYS), 0);
    assert_between(loaded, 105, 1000);
}

static void draco_gives_the_same_surface(void **state) {
    double plain = load(MODELS "/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb");
    double packed = load(MODELS "/glTF2/draco/2CylinderEngine.gltf");
    assert_near(packed / plain, 1, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_loads_or_says_why_not),
        cmocka_unit_test(draco_gives_the_same_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
