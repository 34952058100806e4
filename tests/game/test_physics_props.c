// Props: resting, stacking, carrying, throwing, and the events that they make.
#include "physics_rig.h"

#define CRATE                                                                                                          \
    { 0.5f, 0.5f, 0.5f }
#define DRUM "\"collider\":\"Cylinder\",\"mass\":\"18\",\"sound\":\"metal\""
#define CONE "\"collider\":\"cone\",\"mass\":\"3\",\"sound\":\"plastic\""

static void a_mixed_tower_stands_and_sleeps(void **state) {
    const block blocks[] = {RIG_FLOOR,
                            {"prop_drum", {0, 0, -2}, {0.6f, 0.9f, 0.6f}, .extras = DRUM},
                            {"prop_upper_drum", {0.05f, 0.9f, -2}, {0.6f, 0.9f, 0.6f}, .extras = DRUM},
                            {"prop_crate", {0, 1.8f, -2.05f}, .size = CRATE},
                            {"prop_upper_crate", {0.06f, 2.3f, -2}, .size = CRATE},
                            {"prop_cone", {0, 2.8f, -2}, {0.3f, 0.6f, 0.3f}, .extras = CONE},
                            {0}};
    rig rig;
    rig_open(&rig, blocks);
    assert_int_equal(rig.state->awake, 0);
    assert_int_equal(rig.moves, 0);
    physics_wake_all(rig.physics);
    rig_run(&rig, 3);
    assert_int_equal(rig.state->awake, 0);
    for (const block *b = blocks; b->name; b++)
        assert_between(rig_distance(rig_position(&rig, b->name), b->foot), 0, 0.01);
    rig.moves = 0;
    rig_run(&rig, 2);
    assert_int_equal(rig.moves, 0);
    rig_close(&rig);
}

static void a_crate_is_stacked_and_falls_when_its_support_goes(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR,
                             {"prop_top", {1.5f, 0, 0}, .size = CRATE},
                             {"prop_base", {0, 0, -1.15f}, .size = CRATE},
                             {0}});
    rig_grab(&rig, "prop_top");
    rig_face(&rig, 1, 0, 0);
    rig_face(&rig, 0, -0.6f, -1);
    physics_landing landing;
    assert_true(physics_find_landing(rig.physics, &landing));
    physics_let_go(rig.physics, PHYSICS_DROP);
    rig_settle(&rig);
    assert_near(landing.corners[0].y, 0.5, 0.003);
    assert_near((landing.corners[0].z + landing.corners[2].z) / 2, rig_middle(&rig, "prop_top").z, 0.02);
    assert_near(rig_middle(&rig, "prop_top").y, 0.75, 0.003);
    assert_near(rig_middle(&rig, "prop_top").z, -1.15, 0.05);
    assert_true(rig.sounds[SOUND_WOOD] > 0);

    rig_look_at(&rig, (sb_vec3){0, 0.1f, -0.9f});
    assert_true(physics_grab(rig.physics));
    assert_int_equal(rig.state->held.id, sb_object_find(rig.world, "prop_base").id);
    rig_walk(&rig, 1, 0, 1);
    rig_face(&rig, 0, 0, 1);
    physics_let_go(rig.physics, PHYSICS_THROW);
    rig_settle(&rig);
    assert_near(rig_middle(&rig, "prop_top").y, 0.25, 0.003);
    rig_close(&rig);
}

static void a_carried_prop_turns_moves_away_and_freezes(void **state) {
    rig rig;
    rig_open(
        &rig,
        (block[]){RIG_FLOOR, {"prop_mask", {0, 0, -1}, .size = CRATE}, {"prop_ball", {1, 0, 0}, .size = CRATE}, {0}});
    rig_grab(&rig, "prop_mask");
    physics_turn(rig.physics, 90, 0);
    physics_push(rig.physics, 1);
    rig_face(&rig, 0, 0, -1);
    assert_between(rig_distance(rig_middle(&rig, "prop_mask"), (sb_vec3){0, PHYSICS_EYE_HEIGHT, -2.33f}), 0, 0.02);
    assert_near(rig_info(&rig, "prop_mask")->pose.rotation.y, M_SQRT1_2, 0.002);
    physics_let_go(rig.physics, PHYSICS_FREEZE);
    rig_settle(&rig);
    sb_vec3 frozen = rig_position(&rig, "prop_mask");

    rig_grab(&rig, "prop_ball");
    rig_face(&rig, 0, 0, -1);
    physics_let_go(rig.physics, PHYSICS_THROW);
    rig_settle(&rig);
    assert_true(rig_distance(rig_position(&rig, "prop_mask"), frozen) == 0);
    assert_between(rig_middle(&rig, "prop_ball").z, -2.6, 0);

    rig_grab(&rig, "prop_mask");
    physics_let_go(rig.physics, PHYSICS_DROP);
    rig_settle(&rig);
    assert_between(rig_middle(&rig, "prop_mask").y, 0.24, 0.76);
    rig_close(&rig);
}

// The sheet faces the player if `side` is -1, and away if it is 1.
static void assault_a_sheet(sb_vec3 size, const char *extras, float side) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR,
                             {"wall", {0, 0, 4 * side}, {30, 9, 1}, .sheet = true},
                             {"prop_it", {0, 0, side}, size, .extras = extras},
                             {0}});
    rig_grab(&rig, "prop_it");
    physics_push(rig.physics, 9);
    rig.input.run = true;
    for (int frame = 0; frame < 120; frame++) {
        rig.input.look = (sb_vec3){sinf((float)frame / 5), 0, side};
        physics_turn(rig.physics, 3, 5);
        rig_walk(&rig, 0, side, rig.frame);
        assert_between(rig_middle(&rig, "prop_it").z * side, 0, 4.003 - fminf(size.x, size.z) / 4);
    }
    rig.input.look = (sb_vec3){0, 0, side};
    physics_push(rig.physics, -1.5f);
    rig_walk(&rig, 0, -side, 1.2);
    rig_walk(&rig, 0, side, 0.6);
    physics_let_go(rig.physics, PHYSICS_THROW);
    rig.loudest.strength = 0;
    for (int frame = 0; frame < 90; frame++) {
        rig_run(&rig, rig.frame);
        assert_between(rig_middle(&rig, "prop_it").z * side, -9, 4.003 - fminf(size.x, size.z) / 4);
    }
    assert_between(rig.loudest.strength, 0.8, 1);
    assert_near(rig.loudest.position.z * side, 4, 0.25);
    rig_settle(&rig);
    rig_close(&rig);
}

static void nothing_is_forced_or_thrown_through_a_wall_of_no_thickness(void **state) {
    for (int side = -1; side <= 1; side += 2) {
        assault_a_sheet((sb_vec3)CRATE, NULL, (float)side);
        assault_a_sheet((sb_vec3){0.03f, 0.03f, 0.03f}, NULL, (float)side);
        assault_a_sheet((sb_vec3){0.8f, 1, 0.01f}, NULL, (float)side);
        assault_a_sheet((sb_vec3){0.6f, 0.9f, 0.6f}, DRUM, (float)side);
        assault_a_sheet((sb_vec3){0.3f, 0.6f, 0.3f}, CONE, (float)side);
    }
}

static void throw_at_a_stack(rig *rig, double rate) {
    rig_open(rig, (block[]){RIG_FLOOR,
                            {"prop_drum", {0, 0, -1}, {0.4f, 0.6f, 0.4f}, .extras = DRUM},
                            {"prop_base", {0, 0, -5}, .size = CRATE},
                            {"prop_top", {0.1f, 0.5f, -5}, .size = CRATE},
                            {0}});
    rig->frame = 1 / rate;
    rig_grab(rig, "prop_drum");
    rig_face(rig, 0, 0.1f, -1);
    physics_let_go(rig->physics, PHYSICS_THROW);
    rig->moves = 0;
    rig_walk(rig, 1, 0, 0.4);
    assert_between(rig->moves, 6, 25); // one prop is flying
    rig_run(rig, 1);
    rig_settle(rig);
}

static void the_frame_rate_does_not_change_the_outcome(void **state) {
    rig slow, fast;
    throw_at_a_stack(&slow, 15);
    throw_at_a_stack(&fast, 240);
    assert_near(rig_middle(&slow, "prop_top").y, 0.25, 0.003);
    assert_true(slow.sounds[SOUND_METAL] > 0);
    assert_true(rig_distance(slow.state->feet, fast.state->feet) == 0);
    const char *names[] = {"prop_drum", "prop_base", "prop_top"};
    for (int i = 0; i < 3; i++) {
        sb_vec3 position = rig_position(&slow, names[i]);
        assert_true(rig_distance(position, rig_position(&fast, names[i])) == 0);
        assert_true(position.z == (float)(round(position.z * 1e4) / 1e4));
    }
    rig_close(&slow);
    rig_close(&fast);
}

static void a_replayed_pose_is_solid_and_one_in_mid_air_stays_frozen(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR, {"prop_crate", {5, 0, 0}, .size = CRATE}, {0}});
    sb_pose aloft = {{0, 1, -2}, {0, 0, 0, 1}};
    assert_ok(sb_move(rig.world, sb_object_find(rig.world, "prop_crate"), aloft, &error));
    rig.moves = 0;
    rig.input.player_only = true;
    rig_walk(&rig, 0, -1, 1.5);
    assert_near(rig.state->feet.z, -1.5, 0.02);
    rig.input.player_only = false;
    rig_walk(&rig, 0, -1, 1);
    assert_near(rig.state->feet.z, -1.5, 0.02);
    assert_int_equal(rig.moves, 0);

    rig_grab(&rig, "prop_crate");
    sb_reset(rig.world);
    physics_sync(rig.physics);
    assert_int_equal(rig.state->held.id, 0);
    rig_walk(&rig, 0, -1, 1);
    assert_between(rig.state->feet.z, -5, -3);
    assert_int_equal(rig.moves, 0);
    rig_close(&rig);
}

static void a_prop_thrown_off_the_world_comes_back(void **state) {
    rig rig;
    rig_open(&rig,
             (block[]){{"island", {0, -1, 0}, .size = {3, 1, 3}}, {"prop_crate", {0, 0, -1}, .size = CRATE}, {0}});
    rig_grab(&rig, "prop_crate");
    rig_face(&rig, 0, 0, -1);
    physics_let_go(rig.physics, PHYSICS_THROW);
    rig_run(&rig, 1);
    assert_between(rig_position(&rig, "prop_crate").y, -9, -1);
    rig_settle(&rig);
    assert_between(rig_distance(rig_position(&rig, "prop_crate"), (sb_vec3){0, 0, -1}), 0, 1e-4);
    rig_close(&rig);
}

static void flat_buried_and_mislabelled_props_come_to_rest(void **state) {
    const block blocks[] = {
        RIG_FLOOR,
        {"prop_sheet", {3, 1, 0}, {1, 1, 1}, .extras = "\"mass\":0", .tilt = 20, .sheet = true},
        {"prop_speck", {6, 1, 0}, {0.002f, 0.002f, 0.002f}, .extras = "\"mass\":\"nan\",\"collider\":\"cone\""},
        {"prop_needle", {9, 1, 0}, {0.01f, 3, 0.01f}, .extras = "\"mass\":-4,\"collider\":\"cylinder\"", .tilt = 30},
        {"prop_buried", {-3, -0.2f, 0}, CRATE, .extras = "\"mass\":\"1e99\",\"collider\":\"blob\",\"sound\":7"},
        {"prop_twin", {-6, 0, 0}, .size = CRATE},
        {"prop_other_twin", {-6, 0, 0}, .size = CRATE},
        {0}};
    rig rig;
    rig_open(&rig, blocks);
    physics_wake_all(rig.physics);
    rig_settle(&rig);
    for (const block *b = blocks + 1; b->name; b++)
        assert_between(rig_middle(&rig, b->name).y, 0, 0.76);
    assert_between(rig_distance(rig_middle(&rig, "prop_twin"), rig_middle(&rig, "prop_other_twin")), 0.49, 1);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mixed_tower_stands_and_sleeps),
        cmocka_unit_test(a_crate_is_stacked_and_falls_when_its_support_goes),
        cmocka_unit_test(a_carried_prop_turns_moves_away_and_freezes),
        cmocka_unit_test(nothing_is_forced_or_thrown_through_a_wall_of_no_thickness),
        cmocka_unit_test(the_frame_rate_does_not_change_the_outcome),
        cmocka_unit_test(a_replayed_pose_is_solid_and_one_in_mid_air_stays_frozen),
        cmocka_unit_test(a_prop_thrown_off_the_world_comes_back),
        cmocka_unit_test(flat_buried_and_mislabelled_props_come_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
