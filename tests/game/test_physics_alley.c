// Physics in the real alley.
#include "physics_rig.h"

#define MAX_PROPS 64

static int open_alley(void **state) {
    rig *rig = *state = malloc(sizeof *rig);
    rig_load(rig, SOURCE_DIR "/assets/alley-1.glb");
    return 0;
}

static int close_alley(void **state) {
    rig_close(*state);
    free(*state);
    return 0;
}

static int list_props(const rig *rig, const char **names) {
    int count = 0;
    for (uint32_t i = 0; i < sb_object_count(rig->world) && count < MAX_PROPS; i++) {
        const sb_object_info *info = sb_object_get_info(rig->world, sb_object_at(rig->world, i));
        if (info->prop)
            names[count++] = info->name;
    }
    assert_true(count >= 15);
    return count;
}

static void stand_at(rig *rig, float x, float z) {
    rig->input = (physics_input){0};
    physics_place_player(rig->physics, (sb_vec3){x, 1.65f, z});
    rig_run(rig, 0.25);
}

static void start_again(rig *rig) {
    sb_reset(rig->world);
    physics_sync(rig->physics);
    stand_at(rig, 0, 3);
}

// The walls stand at x = ±2, with doorways in them, and the gate and the fence near z = ±10.
static void assert_inside(sb_vec3 point) {
    assert_between(point.x, -2.4, 2.4);
    assert_between(point.y, -0.05, 6);
    assert_between(point.z, -9.85, 9.9);
}

static void every_prop_stays_put_when_woken(void **state) {
    rig *rig = *state;
    start_again(rig);
    const char *names[MAX_PROPS];
    sb_vec3 starts[MAX_PROPS];
    int count = list_props(rig, names);
    for (int i = 0; i < count; i++)
        starts[i] = rig_position(rig, names[i]);
    physics_wake_all(rig->physics);
    assert_int_equal(rig->state->awake, count);
    rig_run(rig, 1.5);
    assert_int_equal(rig->state->awake, 0);
    for (int i = 0; i < count; i++)
        if (rig_distance(rig_position(rig, names[i]), starts[i]) > 0.005f)
            fail_msg("%s moved %g m", names[i], rig_distance(rig_position(rig, names[i]), starts[i]));
}

static void the_player_walks_its_length_and_up_the_kerb(void **state) {
    rig *rig = *state;
    start_again(rig);
    stand_at(rig, 0, 0.5f);
    rig_walk(rig, 1, 0, 1);
    assert_near(rig->state->feet.y, 0.1, 0.02);
    stand_at(rig, -0.1f, -4);
    rig_walk(rig, 0, 1, 5.5);
    assert_between(rig->state->feet.z, 9.4, 9.6);
}

static void the_player_cannot_leave(void **state) {
    rig *rig = *state;
    start_again(rig);
    for (int attempt = 0; attempt < 12; attempt++) {
        float heading = 2.4f * (float)attempt;
        stand_at(rig, 0.2f, 8.5f * (float)(attempt % 3 - 1));
        rig->input.run = true;
        for (int i = 0; i < 12; i++) {
            rig->input.jump = attempt % 2;
            rig->input.crouch = attempt % 5 == 0 && i % 4 == 3;
            rig_walk(rig, sinf(heading), cosf(heading), 0.25);
            assert_inside(rig->state->feet);
        }
    }
}

static void thrown_props_stay_inside_and_come_to_rest(void **state) {
    rig *rig = *state;
    const char *names[] = {"prop_crate_1", "prop_slatted_crate_2", "prop_barrel_1", "prop_bin_1",
                           "prop_cone_1",  "prop_pallet_1",        "prop_board",    "prop_tyre_1"};
    for (int i = 0; i < (int)(sizeof names / sizeof *names); i++) {
        start_again(rig);
        float end = i % 2 ? 1.0f : -1.0f;
        assert_ok(sb_move(rig->world, sb_object_find(rig->world, names[i]),
                          (sb_pose){{0, 1.3f, 7.5f * end}, {0, 0, 0, 1}}, &error));
        physics_sync(rig->physics);
        stand_at(rig, 0, 6.3f * end);
        rig_grab(rig, names[i]);
        physics_turn(rig->physics, 50 * (float)i, 70 * (float)i);
        rig_face(rig, 0.5f * (float)(i % 3 - 1), 0, end);
        physics_let_go(rig->physics, PHYSICS_THROW);
        rig_settle(rig);
        assert_inside(rig_middle(rig, names[i]));
        assert_between(rig_middle(rig, names[i]).y, 0.05, 1.6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_prop_stays_put_when_woken),
        cmocka_unit_test(the_player_walks_its_length_and_up_the_kerb),
        cmocka_unit_test(the_player_cannot_leave),
        cmocka_unit_test(thrown_props_stay_inside_and_come_to_rest),
    };
    return cmocka_run_group_tests(tests, open_alley, close_alley);
}
