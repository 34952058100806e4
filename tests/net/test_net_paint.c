// Painting together over bad links, with real paint.
//
//   test_net_paint SEED   runs the sixteen painters with another seed
#include "net/party.h"

static uint64_t seed = 28;

static void make_bad(const painter *painter) {
    painter->relay->delay = 0.1;
    painter->relay->loss = 0.05f;
}

static uint64_t baked_hash(sb_world *world) {
    assert_ok(sb_update(world, &error));
    return props_hash(world);
}

static sb_paint paint_at(const painter *painter, float x, float y) {
    assert_ok(sb_update(painter->world, &error));
    return props_look(painter->world, (sb_vec3){x, y, 1}, (sb_vec3){x, y, 0});
}

static void own_paint_shows_at_once_and_all_agree_later(void **state) {
    party *party = party_start("at_once.jsonl");
    painter *red = party_join(party, "red", true), *blue = party_join(party, "blue", true);
    make_bad(red);
    make_bad(blue);
    for (int i = 0; i < 10; i++) {
        float x = 0.15f * (float)i - 0.8f;
        sb_event first = party_ray(x, 0, 0xff0000), second = party_ray(x, 0, 0x0000ff);
        first.amount *= 10, second.amount *= 10;
        party_apply(red, first);
        party_apply(blue, second);
        assert_int_equal(paint_at(red, x, 0).color, 0xff0000);
        assert_int_equal(paint_at(blue, x, 0).color, 0x0000ff);
        party_update(party);
    }
    party_await(party, party_is_settled(party));
    assert_int_equal(baked_hash(red->world), baked_hash(blue->world));
    assert_int_equal(red->restarts + blue->restarts, 0);
    party_end(party);
}

// The painting is older than its rests, and the wall has been moved since.
static void a_guest_sees_paint_follow_its_part(void **state) {
    party *party = party_make("edited.jsonl");
    sb_world *before = party_world(party->scene, false);
    sb_recorder *recorder;
    assert_ok(sb_recorder_open_with_settings(party->recording, "party.obj", 0, NULL, &recorder, &error));
    sb_listen(before, sb_recorder_add, recorder);
    sb_event dab = party_ray(0, 0, 0xff0000);
    dab.amount *= 10;
    props_apply(before, dab);
    assert_ok(sb_record_rests(before, &error));
    assert_ok(sb_recorder_close(recorder, &error));
    sb_world_destroy(before);

    const char edited[] = "o wall\nv -1.5 -1 0\nv 0.5 -1 0\nv 0.5 1 0\nv -1.5 1 0\nf 1 2 3 4\n";
    party->scene = testing_write("edited.obj", edited, strlen(edited));
    party_serve(party);
    painter *guest = party_join(party, "guest", true);
    assert_int_equal(paint_at(guest, -0.5f, 0).color, 0xff0000);
    assert_true(paint_at(guest, 0, 0).cover < 0.01f);
    party_end(party);
}

static void the_host_takes_back_all_of_one_guest(void **state) {
    party *party = party_start("take_back.jsonl");
    painter *host = party_join(party, "host", true), *guest = party_join(party, "guest", true);
    party_apply(host, party_ray(0, 0, 0x00ff00));
    party_await(party, party_is_settled(party));
    uint64_t before = baked_hash(host->world);
    for (int stroke = 0; stroke < 6; stroke++) {
        party_apply(guest, sb_make_event(SB_OP_STROKE));
        party_spray(guest, 5);
        if (stroke % 2)
            party_apply(guest, sb_make_event(SB_OP_UNDO));
        if (stroke == 3)
            party_apply(guest, sb_make_event(SB_OP_REDO));
    }
    party_apply(guest, sb_make_event(SB_OP_CLEAR));
    party_await(party, party_is_settled(party));
    assert_int_not_equal(baked_hash(host->world), before);
    assert_true(client_order(host->client, PROTOCOL_TAKE_BACK, guest->visit->welcome.author));
    party_await(party, sb_world_get_info(guest->world)->rays == 1 && party_is_settled(party));
    assert_int_equal(baked_hash(host->world), before);
    assert_int_equal(baked_hash(guest->world), before);
    party_end(party);
}

// All that leaves the painter's machine is counted, with the headers of IPv4 and UDP.
static void a_skinny_cap_sends_under_8_kb_a_second(void **state) {
    enum { FRAMES_A_SECOND = 60, SECONDS = 4 };
    party *party = party_start("skinny.jsonl");
    painter *writer = party_join(party, "writer", false);
    sb_can *can;
    assert_ok(sb_can_create(writer->world, &can, &error));
    sb_grip grip = sb_make_grip();
    grip.cap = SB_CAP_SKINNY;
    grip.pressure = 1;
    grip.author = writer->visit->welcome.author;
    uint64_t before = writer->relay->bytes_up;
    double start = machine_seconds();
    for (int frame = 0; frame <= FRAMES_A_SECOND * SECONDS; frame++) {
        grip.time = (double)frame / FRAMES_A_SECOND;
        float turn = 2 * (float)grip.time / 0.5f; // 2 m/s round a circle of 0.5 m
        grip.nozzle = (sb_vec3){0.5f * cosf(turn), 0.5f * sinf(turn), 0.15f};
        writer->presence =
            (protocol_presence){.shown = true, .nozzle = grip.nozzle, .aim = grip.aim, .pressure = 1, .scale = 1};
        assert_ok(sb_can_update(can, &grip, &error));
        party_await(party, machine_seconds() >= start + grip.time);
    }
    party_await(party, party_is_settled(party));
    double rate = (double)(writer->relay->bytes_up - before) / SECONDS;
    print_message("%.0f rays and %.0f bytes a second\n", (double)writer->sprays / SECONDS, rate);
    assert_true(writer->sprays > 300 * SECONDS);
    assert_between(rate, 0, 8000);
    sb_can_destroy(can);
    party_end(party);
}

// Returns how many sprays it laid.
static int act(const painter *painter, uint64_t *random) {
    float choice = hash_random(random, 0, 1), x = hash_random(random, -0.4f, 0.4f),
          y = hash_random(random, -0.4f, 0.4f);
    sb_event event = sb_make_event(choice < 0.2f    ? SB_OP_STROKE
                                   : choice < 0.27f ? SB_OP_UNDO
                                   : choice < 0.3f  ? SB_OP_REDO
                                                    : SB_OP_MOVE);
    event.name = "prop_board";
    event.pose = props_at(x - 0.8f, y - 0.8f, 0);
    if (choice < 0.35f) {
        party_apply(painter, event);
        return 0;
    }
    event = party_ray(x, y, sb_random_color(painter->visit->welcome.author));
    event.grain = 0.5f;
    event.seed = (uint32_t)(x * 1e6f + 1e6f);
    event.layer = choice > 0.9f;
    party_apply(painter, event);
    return 1;
}

static void sixteen_painters_outlast_loss_drops_and_a_killed_server(void **state) {
    enum { ROUNDS = 60 };
    party *party = party_make("sixteen.jsonl");
    child server = party_start_tool(party, "128");
    painter *painters = party->painters;
    for (int i = 0; i < PROTOCOL_MAX_PAINTERS; i++)
        baked_hash(party_join(party, "painter", true)->world);
    for (int i = 0; i < PROTOCOL_MAX_PAINTERS; i++)
        make_bad(&painters[i]);
    uint64_t random = seed, sprays = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < PROTOCOL_MAX_PAINTERS; i++) {
            sprays += (uint64_t)act(&painters[i], &random);
            if (round % 4 == i % 4)
                assert_ok(sb_update(painters[i].world, &error));
            party_update(party);
        }
        // Two links go silent for long enough to be dropped, while their painters go on.
        if (round == 10)
            painters[3].relay->loss = painters[9].relay->loss = 1;
        if (round == 25) {
            party_await(party, !painters[3].visit->online && !painters[9].visit->online);
            make_bad(&painters[3]);
            make_bad(&painters[9]);
        }
        // It dies with events on their way in both directions.
        if (round == 40) {
            party_kill_tool(server);
            server = party_start_tool(party, "128");
        }
    }
    party_await(party, party_is_settled(party));
    party_kill_tool(server);

    sb_world *alone = party_world(party->scene, true);
    sb_replay *replay;
    assert_ok(sb_replay_open(party->recording, &replay, &error));
    assert_ok(sb_replay_seek(replay, alone, INFINITY, false, &error));
    uint64_t wanted = baked_hash(alone);
    for (int i = 0; i < PROTOCOL_MAX_PAINTERS; i++) {
        assert_int_equal(painters[i].visit->end.code, SB_OK);
        assert_int_equal(painters[i].restarts, 0);
        assert_int_equal(painters[i].sprays, sprays);
        assert_int_equal(baked_hash(painters[i].world), wanted);
    }
    assert_true(sb_world_get_info(alone)->rays > sprays / 2);
    sb_replay_close(replay);
    sb_world_destroy(alone);
    party_end(party);
}

int main(int count, char **arguments) {
    seed = count > 1 ? strtoull(arguments[1], NULL, 10) : seed;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_paint_shows_at_once_and_all_agree_later),
        cmocka_unit_test(a_guest_sees_paint_follow_its_part),
        cmocka_unit_test(the_host_takes_back_all_of_one_guest),
        cmocka_unit_test(a_skinny_cap_sends_under_8_kb_a_second),
        cmocka_unit_test(sixteen_painters_outlast_loss_drops_and_a_killed_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
