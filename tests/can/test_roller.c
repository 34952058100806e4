// A roller with a nap, on the alley's bricks, and the grooves that it finds in their normal map.
#include "support/testing.h"

#include <math.h>

#define WALL_X (-2.0f)

static sb_world *world;

static int open_alley(void **state) {
    sb_world_def def = testing_world_def();
    def.density = 512;
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(world, SOURCE_DIR "/assets/alley-1.glb", &error));
    return 0;
}

static int close_alley(void **state) {
    sb_world_destroy(world);
    return 0;
}

static sb_hit wall_at(float y, float z) {
    return sb_raycast(world, (sb_vec3){WALL_X + 0.3f, y, z}, (sb_vec3){-1, 0, 0}, 1, (sb_object){0});
}

// The bricks are laid in courses of 7.5 cm, with joints 4 to 6 mm deep.
static void the_joints_between_bricks_are_grooves(void **state) {
    int joints = 0, deep = 0;
    float last = 0, deepest = 0;
    for (int step = 0; step < 375; step++) {
        sb_hit hit = wall_at(1.01f + 0.002f * (float)step, 1.06f);
        float depth = sb_groove_depth(world, &hit, 0.014f);
        joints += depth > 0.002f && last <= 0.002f;
        deep += depth > 0.002f;
        deepest = fmaxf(deepest, last = depth);
    }
    assert_between(joints, 10, 13);
    assert_between(deep / 375.0, 0.08, 0.3);
    assert_between(deepest, 0.003, 0.008);
    sb_hit nothing = {0}, beyond = wall_at(1, 1);
    beyond.triangle = UINT32_MAX;
    assert_true(sb_groove_depth(world, &nothing, 0.01f) == 0 && sb_groove_depth(world, &beyond, 0.01f) == 0);
    assert_true(sb_groove_depth(world, NULL, 0.01f) == 0 && sb_groove_depth(NULL, &nothing, 0.01f) == 0);
}

static void roll_up(sb_can *can, sb_grip *grip) {
    for (int frame = 0; frame <= 30; frame++) {
        grip->time += 1.0 / 30;
        grip->nozzle = (sb_vec3){WALL_X + 0.25f, 0.9f + 0.05f * (float)frame, 1};
        grip->pressure = frame < 30 ? 1 : 0;
        assert_ok(sb_can_update(can, grip, &error));
    }
}

// The share that is left bare, of the bricks' faces or of their joints.
static double bare_share(bool joints) {
    int bare = 0, count = 0;
    for (int step = 0; step < 3000; step++) {
        sb_hit hit = wall_at(1 + 0.00043f * (float)step, 0.88f + 0.24f * fmodf(0.618f * (float)step, 1));
        float depth = sb_groove_depth(world, &hit, 0.014f);
        if (joints ? depth < 0.003f : depth > 0.0003f)
            continue;
        sb_paint paint;
        assert_ok(sb_paint_at(world, hit.object, hit.u, hit.v, &paint, &error));
        bare += paint.cover < 0.5f;
        count++;
    }
    return (double)bare / count;
}

static void it_covers_the_bricks_and_misses_some_mortar_until_it_comes_again(void **state) {
    sb_can *can;
    assert_ok(sb_can_create(world, &can, &error));
    sb_grip grip = sb_make_grip();
    grip.cap = SB_CAP_ROLLER;
    grip.aim = (sb_vec3){-1, 0, 0};
    grip.nap = 1;
    roll_up(can, &grip);
    double missed = bare_share(true);
    assert_between(missed, 0.12, 0.6);
    assert_between(bare_share(false), 0, 0.04);
    roll_up(can, &grip);
    assert_between(bare_share(true), 0, 0.7 * missed);
    grip.nap = 0;
    roll_up(can, &grip);
    assert_true(bare_share(true) == 0);
    grip.nap = NAN;
    assert_int_equal(sb_can_update(can, &grip, NULL), SB_ERROR_ARGUMENT);
    sb_can_destroy(can);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_joints_between_bricks_are_grooves),
        cmocka_unit_test(it_covers_the_bricks_and_misses_some_mortar_until_it_comes_again),
    };
    return cmocka_run_group_tests(tests, open_alley, close_alley);
}
