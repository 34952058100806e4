// A train in a scene of a user's own, and what is said when its properties are wrong.
#include "physics_rig.h"

#define CAR "\"car_of\":\"handle\""
#define SHUTTLE                                                                                                        \
    "\"track_1\":\"0,-9 5,-9\",\"travel_1\":\"4\",\"speed_1\":2,\"track_2\":\"9,-9 -9,-9\",\"speed_2\":\"1\","

// Pulls the lever, and returns the refusal.
static const char *pull(rig *rig, const char *lever, const char *car, const char *part) {
    char extras[512];
    snprintf(extras, sizeof extras, "\"lever\":\"30\",%s", lever);
    rig_open(rig, (block[]){RIG_FLOOR,
                            {.name = "handle", .foot = {0, 0, -1}, .size = {0.1f, 1.2f, 0.1f}, .extras = extras},
                            {.name = "tub", .foot = {0, 0.2f, -9}, .size = {3, 1, 1.5f}, .extras = car},
                            {.name = "flag", .foot = {1, 1.2f, -9}, .size = {0.1f, 1, 0.1f}, .extras = part},
                            {0}});
    sb_pose start_poses[4];
    for (uint32_t i = 0; i < 4; i++)
        start_poses[i] = sb_object_get_info(rig->world, sb_object_at(rig->world, i))->pose;
    assert_ok(physics_add_train(rig->physics, start_poses, &error));
    rig_look_at(rig, rig_middle(rig, "handle"));
    return physics_use(rig->physics);
}

static void a_shuttle_runs_out_and_back(void **state) {
    (void)state;
    rig rig;
    assert_null(pull(&rig, SHUTTLE "\"travel_2\":\"4\"", CAR, "\"part_of\":\"tub\""));
    float farthest = 0;
    for (; rig.state->train.busy; rig_run(&rig, rig.frame)) {
        assert_true(rig.gate.time < 30);
        farthest = fmaxf(farthest, rig_position(&rig, "flag").x);
    }
    assert_near(farthest, 5, 0.002);
    assert_near(rig_distance(rig_position(&rig, "flag"), (sb_vec3){1, 1.2f, -9}), 0, 0.001);
    rig_close(&rig);
}

static void wrong_properties_are_named_and_nothing_moves(void **state) {
    (void)state;
    static const struct {
        const char *lever, *car, *part, *said;
    } cases[] = {
        {"\"speed_1\":\"1\"", CAR, "", "handle: track_1 must be 2 to 128 different points, each as x,z"},
        {"\"track_1\":\"0,0 0,0\"", CAR, "", "handle: track_1 must be 2 to 128 different points, each as x,z"},
        {"\"track_1\":\"0,0 7\"", CAR, "", "handle: track_1 must be 2 to 128 different points, each as x,z"},
        {SHUTTLE "\"travel_2\":\"nan\"", CAR, "", "handle: travel_2 must be a distance of at most 10000 m"},
        {"\"track_1\":\"0,0 1,0\",\"travel_1\":\"1\",\"speed_1\":\"0\"", CAR, "",
         "handle: speed_1 must be from 0.1 to 20 m/s"},
        {"\"track_1\":\"0,0 1,0\",\"travel_1\":\"1\",\"speed_1\":\"1\"", CAR, "",
         "tub: it is not on track_1 when that leg begins"},
        {SHUTTLE "\"travel_2\":\"3\"", CAR, "", "tub: the trip does not end where it began"},
        {SHUTTLE "\"travel_2\":\"4\"", CAR ",\"wheelbase\":\"long\"", "", "tub: wheelbase must be a number"},
        {SHUTTLE "\"travel_2\":\"4\"", CAR, "\"part_of\":\"floor\"", "flag: part_of must name a car"},
        {SHUTTLE "\"travel_2\":\"4\"", "", "", "handle: no object has it as its car_of"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rig rig;
        const char *said = pull(&rig, cases[i].lever, cases[i].car, cases[i].part);
        assert_non_null(said);
        assert_string_equal(said, cases[i].said);
        rig_run(&rig, 4);
        assert_int_equal(rig.moves, 0);
        rig_close(&rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shuttle_runs_out_and_back),
        cmocka_unit_test(wrong_properties_are_named_and_nothing_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
