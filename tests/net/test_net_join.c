// Joining a long painting while another painter works on.
//
//   test_net_join --long   joins an hour's painting, and holds the time against that of opening it with no cache
#include "net/party.h"

#define BAKE_A_FRAME 0.1 // seconds

enum { RATE = 30, TEXTURE_SIZE = 1024 };

static bool is_long;

static sb_world *make_world(const party *party, bool with_gl) {
    sb_world_def def = with_gl ? testing_world_def() : sb_make_world_def(NULL);
    def.texture_size = TEXTURE_SIZE;
    sb_world *world;
    assert_ok(sb_world_create(&def, &world, &error));
    assert_ok(sb_world_load(world, party->scene, &error));
    return world;
}

// Two seconds of spraying and then two of rest, with four caps in turn.
static uint64_t record(const party *party, int seconds) {
    sb_world *world = make_world(party, false);
    sb_recorder *recorder;
    sb_can *can;
    assert_ok(sb_recorder_open_with_settings(party->recording, "", 0, NULL, &recorder, &error));
    assert_ok(sb_can_create(world, &can, &error));
    sb_listen(world, sb_recorder_add, recorder);
    sb_grip grip = sb_make_grip();
    for (int frame = 0; frame < seconds * RATE; frame++) {
        int stroke = frame / (4 * RATE);
        grip.time = (double)frame / RATE;
        grip.nozzle = (sb_vec3){0.7f * (float)sin(1.3 * grip.time), 0.7f * (float)sin(0.9 * grip.time), 0.2f};
        grip.pressure = frame % (4 * RATE) < 2 * RATE ? 1 : 0;
        grip.cap = (sb_cap)(stroke % 4);
        grip.color = sb_random_color((uint32_t)stroke);
        assert_ok(sb_can_update(can, &grip, &error));
    }
    uint64_t rays = sb_world_get_info(world)->rays;
    sb_can_destroy(can);
    assert_ok(sb_recorder_close(recorder, &error));
    sb_world_destroy(world);
    return rays;
}

static double open_alone(const party *party, uint64_t *hash) {
    double start = machine_seconds();
    sb_world *world = make_world(party, true);
    sb_replay *replay;
    assert_ok(sb_replay_open(party->recording, &replay, &error));
    assert_ok(sb_replay_seek(replay, world, INFINITY, false, &error));
    while (sb_world_get_info(world)->unbaked)
        assert_ok(sb_update_for(world, BAKE_A_FRAME, &error));
    testing_gl()->Finish();
    double seconds = machine_seconds() - start;
    *hash = props_hash(world);
    sb_replay_close(replay);
    sb_world_destroy(world);
    return seconds;
}

// As in the game, the newcomer bakes as the events come, and records them.
static void a_newcomer_catches_up_and_holds_nobody_up(void **state) {
    party *party = party_make("long.jsonl");
    uint64_t rays = record(party, is_long ? 3600 : 120), hash;
    child server = party_start_tool(party, "1024");
    painter *busy = party_join(party, "busy", false);
    sb_world *warm = make_world(party, true);
    assert_ok(sb_warm_up(warm, &error));
    sb_world_destroy(warm);

    double start = machine_seconds();
    painter *late = party_dial(party, "late", party->invitation);
    party_await(party, late->visit->welcomed);
    late->world = make_world(party, true);
    sb_recorder *copy;
    assert_ok(sb_recorder_open_with_settings(testing_path("copy.jsonl"), "", 0, NULL, &copy, &error));
    sb_listen(late->world, sb_recorder_add, copy);
    assert_ok(visit_attach(late->visit, late->world, &error));
    late->stalled = true;
    party_await(party, (client_update(late->client, NULL, 0, 0.001), late->visit->progress > 0));
    party_spray(busy, 10);
    party_await(party, !visit_waiting(busy->visit));
    assert_true(late->visit->progress < 1);

    late->stalled = false;
    for (float progress = 0; !late->visit->caught_up || sb_world_get_info(late->world)->unbaked; party_update(party)) {
        assert_int_equal(late->visit->end.code, SB_OK);
        assert_between(late->visit->progress, progress - 0.01, 1);
        progress = late->visit->progress;
        assert_ok(sb_recorder_flush(copy, &error));
        assert_ok(sb_update_for(late->world, BAKE_A_FRAME, &error));
    }
    testing_gl()->Finish();
    double joining = machine_seconds() - start;
    party_await(party, party_is_settled(party));
    party_kill_tool(server);
    double opening = open_alone(party, &hash);
    assert_ok(sb_update(late->world, &error));
    assert_int_equal(props_hash(late->world), hash);
    print_message("%.0f rays in %.2f MB: %.2f s to join, and %.2f s to open\n", (double)rays,
                  (double)late->relay->bytes_down / 1e6, joining, opening);
    if (is_long)
        assert_between(joining / opening, 0, 1.5);
    sb_listen(late->world, NULL, NULL);
    assert_ok(sb_recorder_close(copy, &error));
    party_end(party);
}

int main(int count, char **arguments) {
    is_long = count > 1 && strcmp(arguments[1], "--long") == 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_newcomer_catches_up_and_holds_nobody_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
