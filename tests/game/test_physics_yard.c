// Physics in the real yard: walking all of it, its ladders, and its train.
#include "physics_rig.h"

#define MAX_OBJECTS 256
#define TRIP_SECONDS 90 // more than a trip takes
#define MAIN_Z (-6.0f)
#define ON_FLOOR 2.7f // the height of an eye inside a car

static sb_pose start_poses[MAX_OBJECTS];

static int open_yard(void **state) {
    rig *rig = *state = malloc(sizeof *rig);
    rig_load(rig, SOURCE_DIR "/assets/yard-1.glb");
    assert_true(sb_object_count(rig->world) <= MAX_OBJECTS);
    for (uint32_t i = 0; i < sb_object_count(rig->world); i++)
        start_poses[i] = sb_object_get_info(rig->world, sb_object_at(rig->world, i))->pose;
    rig->frame = 0.05;
    return 0;
}

static int close_yard(void **state) {
    rig_close(*state);
    free(*state);
    return 0;
}

static void stand_at(rig *rig, float x, float eye, float z) {
    rig->input = (physics_input){0};
    physics_place_player(rig->physics, (sb_vec3){x, eye, z});
    rig_run(rig, 0.3);
}

static rig *start_again(void **state) {
    rig *rig = *state;
    sb_reset(rig->world);
    assert_ok(physics_add_train(rig->physics, start_poses, &error));
    physics_sync(rig->physics);
    rig->moves = 0;
    stand_at(rig, -16, 1.65f, 5);
    return rig;
}

// Runs straight there, and fails if the player is held up or drops through the ground.
static void run_to(rig *rig, float x, float z) {
    rig->input.run = true;
    double deadline = rig->gate.time + 2 + hypotf(x - rig->state->feet.x, z - rig->state->feet.z) / 3;
    for (float left; (left = hypotf(x - rig->state->feet.x, z - rig->state->feet.z)) > 0.2f;) {
        sb_vec3 feet = rig->state->feet;
        if (rig->gate.time > deadline || feet.y < -0.01f)
            fail_msg("stuck at %g, %g, %g on the way to %g, %g", feet.x, feet.y, feet.z, x, z);
        rig_walk(rig, (x - feet.x) / fmaxf(left, 0.8f), (z - feet.z) / fmaxf(left, 0.8f), rig->frame);
    }
}

static void nothing_between_the_rails_holds_a_walker_up(void **state) {
    rig *rig = start_again(state);
    for (int lane = -5; lane <= 5; lane++)
        for (int start = 0; start < 4; start++) {
            stand_at(rig, 0.1f + 0.13f * (float)start, 1.7f, 12 + 0.08f * (float)lane);
            rig_walk(rig, 1, 0, 3.2);
            if (rig->state->feet.x < 8)
                fail_msg("stuck at %g, %g, %g", rig->state->feet.x, rig->state->feet.y, rig->state->feet.z);
        }
}

static void use(rig *rig, sb_vec3 point, physics_control expected) {
    rig_look_at(rig, point);
    assert_int_equal(physics_control_target(rig->physics), expected);
    assert_null(physics_use(rig->physics));
}

static void pull_lever(rig *rig) {
    stand_at(rig, -16, 1.65f, 5);
    use(rig, rig_middle(rig, "lever"), PHYSICS_CONTROL_LEVER);
}

static void wait_until_running(rig *rig, bool running) {
    for (double deadline = rig->gate.time + TRIP_SECONDS; rig->state->train.running != running;
         rig_run(rig, rig->frame))
        assert_true(rig->gate.time < deadline);
}

static void assert_home(const rig *rig, const char *name) {
    const sb_object_info *info = rig_info(rig, name);
    rigid_transform now = spatial_from_pose(info->pose), home = spatial_from_pose(start_poses[info->index]);
    assert_near(glms_vec3_distance(now.position, home.position), 0, 0.001);
    assert_near(glms_vec3_norm(spatial_turn_between(now.rotation, home.rotation)), 0, 0.001);
}

// A point in the space of a car.
static vec3s in_car(const rig *rig, const char *car, sb_vec3 point) {
    return spatial_apply(spatial_invert(spatial_from_pose(rig_info(rig, car)->pose)), vec_in(point));
}

static void assert_clear_of_cars(const rig *rig, sb_vec3 point) {
    static const char *const cars[] = {"car_1", "car_2", "car_3"};
    for (int i = 0; i < 3; i++) {
        vec3s local = in_car(rig, cars[i], point);
        if (fabsf(local.x) < 7.6f && fabsf(local.z) < 1.4f && local.y < 3.6f)
            fail_msg("%g, %g, %g is inside %s at %g s", point.x, point.y, point.z, cars[i], rig->gate.time);
    }
}

static void nothing_moves_by_itself_and_every_prop_rests(void **state) {
    rig *rig = start_again(state);
    rig_run(rig, 2);
    assert_int_equal(rig->moves, 0);
    physics_wake_all(rig->physics);
    assert_true(rig->state->awake >= 12);
    rig_settle(rig);
    for (uint32_t i = 0; i < sb_object_count(rig->world); i++) {
        const sb_object_info *info = sb_object_get_info(rig->world, sb_object_at(rig->world, i));
        if (rig_distance(info->pose.position, start_poses[i].position) > 0.01f)
            fail_msg("%s moved", info->name);
    }
}

static void the_player_walks_all_of_it(void **state) {
    // The apron, the west tunnel, the wall, the east tunnel, the shed, the fence, between the wagons, and the bridge.
    static const float tour[][2] = {{-34, 5.6f},  {-60, 5.6f}, {-72, -4},   {-133, -4},   {-133, -8},   {-70, -8.9f},
                                    {70, -8.9f},  {133, -8},   {133, -4},   {72, -4},     {68, 6},      {53, 6},
                                    {53, 22},     {73, 23},    {73, 27.2f}, {-73, 27.2f}, {-73, 14.6f}, {-11, 14.4f},
                                    {52, 14.75f}, {52, 4.5f},  {28, 4.5f},  {28, -3.8f},  {-28, -3.8f}, {-28, 5.6f},
                                    {-53, 5.6f},  {-53, 8},    {-37.5f, 8}, {-37.5f, -10}};
    rig *rig = start_again(state);
    for (size_t i = 0; i < sizeof tour / sizeof *tour; i++)
        run_to(rig, tour[i][0], tour[i][1]);
    assert_near(rig->state->feet.y, 6.6, 0.02);
    run_to(rig, -37.5f, 8);
    run_to(rig, -53, 8);
    assert_near(rig->state->feet.y, 0, 0.02);
}

// The player is wider than the gap between two sleepers, and can touch the corners of both at once.
static void the_player_crosses_a_track_anywhere(void **state) {
    rig *rig = start_again(state);
    for (int i = 0; i < 40; i++) {
        stand_at(rig, 52.5f + 0.02f * (float)i, 1.7f, 10.1f);
        rig->input.run = i % 2;
        rig_walk(rig, 0.02f * (float)(i % 7 - 3), 1, 0.9);
        assert_between(rig->state->feet.z, 11.5, 15);
    }
}

static void the_ground_has_no_hole(void **state) {
    rig *rig = start_again(state);
    for (int column = -190; column <= 190; column++)
        for (int row = -15; row <= 39; row++) {
            float x = 0.707f * (float)column, z = 0.707f * (float)row;
            if (fabsf(x) > 75 && fabsf(z - MAIN_Z) > 3.9f)
                continue;
            sb_hit hit = sb_raycast(rig->world, (sb_vec3){x, 0.01f, z}, (sb_vec3){0, -1, 0}, 0.02f, (sb_object){0});
            if (!hit.object.id)
                fail_msg("no ground at %g, %g", x, z);
        }
}

static void the_player_cannot_leave_or_get_stuck(void **state) {
    rig *rig = start_again(state);
    for (int attempt = 0; attempt < 40; attempt++) {
        float heading = 2.4f * (float)attempt, x = 3.7f * (float)attempt - 72;
        stand_at(rig, x, 1.85f, attempt % 2 ? -3.8f : x > 50 ? 21.6f : 14.6f);
        rig->input.run = true;
        for (int i = 0; i < 10; i++) {
            rig->input.jump = attempt % 3 == 0;
            rig->input.crouch = attempt % 5 == 0;
            rig_walk(rig, sinf(heading), cosf(heading), 0.5);
            assert_between(rig->state->feet.y, -0.01, 7.5);
            assert_between(rig->state->feet.z, -11, 28);
        }
        sb_vec3 end = rig->state->feet;
        for (int way = 0; way < 8 && rig_distance(end, rig->state->feet) < 1; way++)
            rig_walk(rig, -sinf(heading + 0.8f * (float)way), -cosf(heading + 0.8f * (float)way), 1);
        if (rig_distance(end, rig->state->feet) < 1)
            fail_msg("stuck at %g, %g, %g", end.x, end.y, end.z);
    }
}

static void ladders_lead_up_and_down(void **state) {
    static const struct {
        float x, z, way, top;
    } ladders[] = {{32, -10.3f, 1, 2.0f}, {43, -10.3f, -1, 4.1f}, {8.8f, 12, 1, 3.95f}};
    rig *rig = start_again(state);
    for (int i = 0; i < 3; i++) {
        stand_at(rig, ladders[i].x, 1.8f, ladders[i].z);
        rig->input.look = (sb_vec3){ladders[i].way, 0, 0};
        rig_walk(rig, ladders[i].way, 0, 1);
        float height = rig->state->feet.y;
        assert_between(height, 0.8, 1.8);
        rig_run(rig, 1);
        assert_near(rig->state->feet.y, height, 0.01); // they hang on
        rig_walk(rig, -ladders[i].way, 0, 0.1);
        rig_run(rig, 0.05);
        assert_true(rig->state->feet.y < height - 0.05f);
        rig_walk(rig, ladders[i].way, 0, 3);
        assert_true(rig->state->grounded);
        assert_near(rig->state->feet.y, ladders[i].top, 0.03);
    }
}

static void the_train_passes_on_the_main_line_and_comes_home(void **state) {
    rig *rig = start_again(state);
    pull_lever(rig);
    wait_until_running(rig, true);
    assert_non_null(physics_use(rig->physics));
    int passing = 0;
    for (double deadline = rig->gate.time + TRIP_SECONDS; rig->state->train.running;) {
        assert_true(rig->gate.time < deadline);
        rigid_transform wheel = spatial_from_pose(rig_info(rig, "car_1_wheels_1")->pose);
        rig_run(rig, rig->frame);
        rigid_transform now = spatial_from_pose(rig_info(rig, "car_1_wheels_1")->pose);
        assert_true(glms_vec3_distance(wheel.position, now.position) < 1); // it never jumps
        if (fabsf(now.position.x + 16) > 10 || fabsf(now.position.z - MAIN_Z) > 0.001f)
            continue;
        passing++;
        // Eastwards at 9 m/s, on wheels of 0.4 m that do not slip.
        assert_near(physics_train_shift(rig->physics, sb_object_find(rig->world, "car_1")).x, 0.45, 0.002);
        assert_near(spatial_turn_between(wheel.rotation, now.rotation).z, -0.45 / 0.4, 0.01);
        assert_near(rig->state->train.speed, 9, 0.02);
    }
    assert_between(passing, 43, 46);
    rig_run(rig, 2);
    assert_near(rig_distance(rig_position(rig, "car_2_door_1"), rig_position(rig, "car_2_door_2")), 1.98, 0.002);
    rig_run(rig, 6);
    assert_false(rig->state->train.busy);
    for (uint32_t i = 0; i < sb_object_count(rig->world); i++)
        assert_home(rig, sb_object_get_info(rig->world, sb_object_at(rig->world, i))->name);
}

// The player keeps running at the nearest part of the train, from places all along its trip.
static void the_train_pushes_the_player_aside(void **state) {
    static const struct {
        float seconds, x, z;
    } stands[] = {{0, -27, 0},      {7, -66, -5.8f}, {13, -127, -6.1f}, {21, -70, MAIN_Z}, {29, 28, -6.3f},
                  {37, 126, -5.9f}, {49, 60, -5.1f}, {56, 10, 0.2f},    {62, -23, 0}};
    rig *rig = start_again(state);
    pull_lever(rig);
    wait_until_running(rig, true);
    double start = rig->gate.time;
    for (size_t next = 0; rig->state->train.running;) {
        if (next < sizeof stands / sizeof *stands && rig->gate.time - start >= stands[next].seconds) {
            stand_at(rig, stands[next].x, 1.85f, stands[next].z);
            rig->input.run = true;
            rig->input.jump = next++ % 2;
        }
        sb_vec3 feet = rig->state->feet, train = rig->state->train.nearest;
        rig_walk(rig, train.x - feet.x, train.z - feet.z, rig->frame);
        assert_clear_of_cars(rig, rig->state->feet);
        assert_between(rig->state->feet.y, -0.01, 1.0);
    }
    rig->input.jump = false;
    sb_vec3 end = rig->state->feet;
    run_to(rig, end.x, end.z > 0 ? 3 : -3.8f);
}

static void the_train_knocks_props_off_its_tracks(void **state) {
    static const struct {
        const char *name;
        sb_vec3 at;
    } props[] = {{"prop_crate_1", {-33, 0.3f, 0}},      {"prop_barrel_1", {0, 0.5f, MAIN_Z}},
                 {"prop_tyre_1", {15, 0.14f, -6.1f}},   {"prop_board", {-100, 2, -5.5f}},
                 {"prop_jerrycan_2", {3, 0.29f, 0.1f}}, {"prop_pallet", {50, 0.25f, -3}}};
    rig *rig = start_again(state);
    for (int i = 0; i < 6; i++)
        assert_ok(sb_move(rig->world, sb_object_find(rig->world, props[i].name), (sb_pose){props[i].at, {0, 0, 0, 1}},
                          &error));
    physics_sync(rig->physics);
    pull_lever(rig);
    wait_until_running(rig, true);
    for (rig_run(rig, 0.1); rig->state->train.running; rig_run(rig, rig->frame))
        for (int i = 0; i < 6; i++)
            assert_clear_of_cars(rig, rig_position(rig, props[i].name));
    rig_settle(rig);
    for (int i = 0; i < 6; i++) {
        sb_vec3 at = rig_position(rig, props[i].name);
        assert_between(fabsf(at.z - props[i].at.z), 0.9, 12);
        assert_between(at.y, 0, 1.5);
    }
}

static void a_player_climbs_aboard_rides_and_gets_out(void **state) {
    rig *rig = start_again(state);
    assert_ok(
        sb_move(rig->world, sb_object_find(rig->world, "prop_cone_1"), (sb_pose){{0, 1.38f, 0}, {0, 0, 0, 1}}, &error));
    physics_sync(rig->physics);
    stand_at(rig, -11.9f, 1.65f, 2.6f);
    use(rig, rig_middle(rig, "car_1_door_3"), PHYSICS_CONTROL_DOORS);
    rig_run(rig, 1.5);
    pull_lever(rig);
    run_to(rig, -11.9f, 2.2f);
    rig->input.jump = true;
    run_to(rig, -11.9f, 0);
    rig->input.jump = false;
    wait_until_running(rig, true);
    vec3s seat = in_car(rig, "car_1", rig->state->eye);
    assert_near(seat.y, ON_FLOOR, 0.05);
    float farthest = 0;
    for (; rig->state->train.running; rig_run(rig, rig->frame)) {
        assert_near(glms_vec3_distance(in_car(rig, "car_1", rig->state->eye), seat), 0, 0.1);
        farthest = fmaxf(farthest, rig_position(rig, "prop_cone_1").x);
    }
    assert_true(farthest > 100);
    rig_run(rig, 20); // the doors wait for them
    run_to(rig, -11.9f, 4);
    rig_run(rig, 4);
    assert_near(rig->state->feet.y, 0, 0.02);
    assert_home(rig, "car_1_door_3");
}

static void a_rider_on_the_roof_clears_the_bridge_and_the_tunnels(void **state) {
    rig *rig = start_again(state);
    pull_lever(rig);
    stand_at(rig, 1, 5.5f, 0.3f);
    wait_until_running(rig, true);
    wait_until_running(rig, false);
    assert_near(rig->state->feet.x, 1, 0.2);
    assert_between(rig->state->feet.y, 3.5, 3.7);
}

static void a_train_that_was_left_on_its_way_goes_home(void **state) {
    rig *rig = start_again(state);
    pull_lever(rig);
    rig_run(rig, 30);
    stand_at(rig, 0, 1.8f, 0.1f);
    assert_ok(physics_add_train(rig->physics, start_poses, &error)); // as the next start of the game does
    rig_run(rig, 0.5);
    assert_home(rig, "car_2");
    assert_home(rig, "lever");
    assert_clear_of_cars(rig, rig->state->feet);
    run_to(rig, 0, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_between_the_rails_holds_a_walker_up),
        cmocka_unit_test(nothing_moves_by_itself_and_every_prop_rests),
        cmocka_unit_test(the_player_walks_all_of_it),
        cmocka_unit_test(the_player_crosses_a_track_anywhere),
        cmocka_unit_test(the_ground_has_no_hole),
        cmocka_unit_test(the_player_cannot_leave_or_get_stuck),
        cmocka_unit_test(ladders_lead_up_and_down),
        cmocka_unit_test(the_train_passes_on_the_main_line_and_comes_home),
        cmocka_unit_test(the_train_pushes_the_player_aside),
        cmocka_unit_test(the_train_knocks_props_off_its_tracks),
        cmocka_unit_test(a_player_climbs_aboard_rides_and_gets_out),
        cmocka_unit_test(a_rider_on_the_roof_clears_the_bridge_and_the_tunnels),
        cmocka_unit_test(a_train_that_was_left_on_its_way_goes_home),
    };
    return cmocka_run_group_tests(tests, open_yard, close_yard);
}
