// The player's body: walls, steps, slopes, crouching, jumping and the frame rate.
#include "physics_rig.h"

static void slides_along_a_sheet_from_either_side(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR, {"wall", {0, 0, -1}, {30, 3, 1}, .sheet = true}, {0}});
    assert_near(rig.state->eye.y, PHYSICS_EYE_HEIGHT, 0.01);
    rig.input.run = true;
    rig_walk(&rig, 1, -1, 2);
    assert_near(rig.state->feet.z, -0.75, 0.02);
    assert_between(rig.state->feet.x, 5, 7.1);
    assert_between(rig.sounds[SOUND_STEP], 4, 7);

    physics_place_player(rig.physics, (sb_vec3){0, 1.65f, -4});
    rig_walk(&rig, 0, 1, 2);
    assert_near(rig.state->feet.z, -1.25, 0.02);
    rig_close(&rig);
}

static void steps_smoothly_up_a_kerb_and_a_pallet_but_not_a_ledge(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR,
                             {"kerb", {0, 0, -4}, .size = {4, 0.15f, 6}},
                             {"prop_pallet", {0, 0.15f, -3.4f}, .size = {1, 0.14f, 1.2f}},
                             {"ledge", {0, 0, -4.5f}, .size = {4, 0.8f, 1}},
                             {0}});
    for (int frame = 0; frame < 150; frame++) {
        sb_vec3 before = rig.state->eye;
        rig_walk(&rig, 0, -1, rig.frame);
        assert_between(rig.state->eye.y - before.y, -1e-4, 0.04);
        assert_true(rig.state->grounded);
    }
    assert_near(rig.state->feet.y, 0.29, 0.01);
    assert_near(rig.state->feet.z, -3.75, 0.02);
    assert_int_equal(rig.moves, 0);
    rig_walk(&rig, 0, 1, 2);
    assert_near(rig.state->feet.y, 0, 0.01);
    rig_close(&rig);
}

static void walks_through_what_is_hidden(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR,
                             {"UCX_wall", {0, 0, -1}, .size = {4, 2, 0.2f}},
                             {"wall", {0, 0, -2}, .size = {4, 2, 0.2f}},
                             {"prop_safe", {0, 0, -3}, .size = {2, 2, 1}},
                             {0}});
    rig_walk(&rig, 0, -1, 1);
    assert_near(rig.state->feet.z, -1.65, 0.02);
    sb_listen(rig.world, NULL, NULL);
    sb_event hide = sb_make_event(SB_OP_SET);
    hide.visible = SB_OFF;
    for (int i = 0; i < 2; i++) {
        hide.name = i ? "wall" : "prop_safe";
        assert_true(gate_apply(&rig.gate, hide));
    }
    physics_sync(rig.physics);
    rig_walk(&rig, 0, -1, 1);
    assert_between(rig.state->feet.z, -4.3, -3.9);
    rig_close(&rig);
}

static void walks_through_what_has_no_collider(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR, {"hedge", {0, 0, -1}, {4, 2, 0.5f}, .extras = "\"collider\":\"none\""}, {0}});
    rig_walk(&rig, 0, -1, 1);
    assert_between(rig.state->feet.z, -2.6, -2.3);
    rig_close(&rig);
}

static void climbs_a_ramp_but_not_a_cliff(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR,
                             {"ramp", {0, 0, -1}, {4, 9, 1}, .tilt = -60, .sheet = true},
                             {"cliff", {0, 0, 1}, {4, 9, 1}, .tilt = 25, .sheet = true},
                             {0}});
    rig.input.jump = true;
    rig_walk(&rig, 0, 1, 3);
    rig.input.jump = false;
    rig_walk(&rig, 0, 1, 1);
    assert_between(rig.state->feet.y, 0, 0.05);
    rig_walk(&rig, 0, -1, 3);
    rig_run(&rig, 0.5);
    sb_vec3 stopped = rig.state->feet;
    assert_between(stopped.y, 2, 4);
    rig_run(&rig, 1);
    assert_between(rig_distance(rig.state->feet, stopped), 0, 0.001);
    rig_close(&rig);
}

static void crouches_under_a_beam_and_cannot_stand_there(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR, {"beam", {0, 1.2f, -2}, .size = {4, 0.2f, 2}}, {0}});
    rig_walk(&rig, 0, -1, 1);
    assert_near(rig.state->feet.z, -0.75, 0.02);
    rig.input.crouch = true;
    rig_walk(&rig, 0, -1, 1);
    rig.input.crouch = false;
    rig_run(&rig, 1);
    assert_true(rig.state->crouched);
    assert_between(rig.state->eye.y, 0.8, 1);
    rig_walk(&rig, 0, -1, 2);
    assert_false(rig.state->crouched);
    assert_near(rig.state->eye.y, PHYSICS_EYE_HEIGHT, 0.01);
    rig_close(&rig);
}

static void jumps_onto_a_crate_and_cannot_lift_it_from_there(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR, {"prop_crate", {0, 0, -1}, .size = {0.5f, 0.5f, 0.5f}}, {0}});
    rig.frame = 1.0 / 1000; // the press falls between two steps
    rig.input.jump = true;
    rig_run(&rig, rig.frame);
    rig.input.jump = false;
    rig_walk(&rig, 0, -1, 0.3);
    assert_between(rig.state->feet.y, 0.6, 0.7);
    rig_walk(&rig, 0, -1, 0.15);
    rig_run(&rig, 1);
    assert_true(rig.state->grounded);
    assert_near(rig.state->feet.y, 0.5, 0.01);
    physics_wake_all(rig.physics);
    rig_settle(&rig);

    rig_look_at(&rig, rig_middle(&rig, "prop_crate"));
    rig.input.jump = true;
    for (int i = 0; i < 20; i++) {
        assert_false(physics_grab(rig.physics));
        rig_run(&rig, 0.1);
    }
    rig_close(&rig);
}

static void nudges_a_light_prop_but_not_a_heavy_one(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR,
                             {"prop_light", {0, 0, -1}, {0.5f, 0.5f, 0.5f}, .extras = "\"mass\":\"8\""},
                             {"prop_heavy", {0, 0, 1}, {0.5f, 0.5f, 0.5f}, .extras = "\"mass\":300"},
                             {0}});
    rig_walk(&rig, 0, -1, 2);
    assert_between(rig_position(&rig, "prop_light").z, -3.5, -2);
    rig_walk(&rig, 0, 1, 3);
    assert_near(rig_position(&rig, "prop_heavy").z, 1, 0.01);
    assert_near(rig.state->feet.z, 0.5, 0.02);
    rig_settle(&rig);
    rig_close(&rig);
}

static void comes_back_after_falling_off_the_world(void **state) {
    rig rig;
    rig_open(&rig, (block[]){{"island", {0, -1, 0}, .size = {2, 1, 2}}, {0}});
    rig_walk(&rig, 1, 0, 1);
    assert_false(rig.state->grounded);
    rig_run(&rig, 3);
    assert_between(rig_distance(rig.state->eye, RIG_START), 0, 0.05);
    rig_close(&rig);
}

static void walks_round_a_model_that_has_no_ground(void **state) {
    rig rig;
    rig_open(&rig, (block[]){{"statue", {0, -0.5f, -3}, .size = {1, 2, 1}}, {0}});
    rig_walk(&rig, 1, 0, 4);
    assert_near(rig.state->feet.y, -0.5, 0.01);
    assert_between(rig.state->feet.x, 9, 11);
    rig_close(&rig);
}

static void keeps_real_time_at_any_frame_rate_but_skips_a_stall(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR, {0}});
    rig_walk(&rig, 1, 0, 0.5);
    const double rates[] = {4, 50, 144, 500};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        rig.frame = 1 / rates[i];
        for (int frame = 0; frame < 4; frame++) {
            float before = rig.state->eye.x;
            rig_walk(&rig, 1, 0, rig.frame);
            assert_near((rig.state->eye.x - before) * rates[i], 2.6, 0.01);
        }
    }
    float before = rig.state->eye.x;
    rig.frame = 3600;
    rig_walk(&rig, 1, 0, rig.frame);
    assert_between(rig.state->eye.x - before, 0.5, 1);
    rig_close(&rig);
}

static void shrugs_off_numbers_that_are_not_finite(void **state) {
    rig rig;
    rig_open(&rig, (block[]){RIG_FLOOR, {"prop_crate", {0, 0, -1}, .size = {0.5f, 0.5f, 0.5f}}, {0}});
    physics *other;
    assert_refused(physics_create(&rig.gate, (sb_vec3){NAN, 0, 0}, &other, &error), SB_ERROR_ARGUMENT, "not finite");
    assert_refused(physics_update(rig.physics, &rig.input, NAN, &error), SB_ERROR_ARGUMENT, "seconds");
    rig_grab(&rig, "prop_crate");
    physics_turn(rig.physics, NAN, INFINITY);
    physics_push(rig.physics, NAN);
    rig.input.look = (sb_vec3){NAN, INFINITY, 0};
    rig_walk(&rig, NAN, INFINITY, 1);
    physics_let_go(rig.physics, PHYSICS_DROP);
    rig_settle(&rig);
    assert_between(rig_distance(rig.state->eye, RIG_START), 0, 0.05);
    assert_near(rig_middle(&rig, "prop_crate").y, 0.25, 0.005);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slides_along_a_sheet_from_either_side),
        cmocka_unit_test(steps_smoothly_up_a_kerb_and_a_pallet_but_not_a_ledge),
        cmocka_unit_test(walks_through_what_is_hidden),
        cmocka_unit_test(walks_through_what_has_no_collider),
        cmocka_unit_test(climbs_a_ramp_but_not_a_cliff),
        cmocka_unit_test(crouches_under_a_beam_and_cannot_stand_there),
        cmocka_unit_test(jumps_onto_a_crate_and_cannot_lift_it_from_there),
        cmocka_unit_test(nudges_a_light_prop_but_not_a_heavy_one),
        cmocka_unit_test(comes_back_after_falling_off_the_world),
        cmocka_unit_test(walks_round_a_model_that_has_no_ground),
        cmocka_unit_test(keeps_real_time_at_any_frame_rate_but_skips_a_stall),
        cmocka_unit_test(shrugs_off_numbers_that_are_not_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
