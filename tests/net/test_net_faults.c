// What goes wrong while painting together: stalls, lost answers, a full disk, and worlds that differ.
#include "net/party.h"

#include <malloc.h>
#include <signal.h>
#include <sys/resource.h>

static uint64_t stored_serial(const party *party, const painter *painter) {
    const keeper *keeper = &party->server->keeper;
    return keeper_has_news(keeper) ? 0 : keeper->roster.painters[painter->visit->welcome.author].taken;
}

// The server stores the painter's next events, and ends before the painter hears of that.
static void store_unconfirmed(party *party, painter *painter, int count) {
    uint64_t serial = painter->visit->settled + (uint64_t)count;
    party_spray(painter, count);
    party_await(party, painter->visit->sent == serial);
    painter->stalled = true;
    party_await(party, stored_serial(party, painter) == serial);
    party_stop_serving(party);
    wire_free(&painter->client->transport.connections->in);
    transport_release(&painter->client->transport, painter->client->transport.connections);
    painter->visit->wants_new_connection = true;
    painter->stalled = false;
    assert_int_equal(visit_waiting(painter->visit), count);
}

static void paint_that_was_stored_but_not_confirmed_arrives_once(void **state) {
    party *party = party_start("unconfirmed.jsonl");
    painter *writer = party_join(party, "writer", false);
    store_unconfirmed(party, writer, 30);
    party_spray(writer, 5);
    party_serve(party);
    party_await(party, party_is_settled(party));
    assert_int_equal(writer->sprays, 35);
    assert_int_equal(writer->restarts, 0);
    party_end(party);
}

static void a_kill_in_the_middle_of_a_write_loses_and_repeats_nothing(void **state) {
    party *party = party_start("torn.jsonl");
    painter *writer = party_join(party, "writer", false);
    store_unconfirmed(party, writer, 30);
    assert_int_equal(truncate(party->recording, system_describe(party->recording).size / 2), 0);
    party_serve(party);
    assert_between((double)stored_serial(party, writer), 10, 20);
    party_await(party, party_is_settled(party));
    assert_int_equal(writer->sprays, 30);
    assert_int_equal(writer->restarts, 0);
    party_end(party);
}

static void a_painter_follows_a_server_that_was_put_back(void **state) {
    party *party = party_start("backup.jsonl");
    painter *writer = party_join(party, "writer", false);
    party_spray(writer, 10);
    party_await(party, party_is_settled(party));
    int64_t size = system_describe(party->recording).size;
    party_spray(writer, 10);
    party_await(party, party_is_settled(party));
    party_stop_serving(party);
    assert_int_equal(truncate(party->recording, size), 0);
    party_spray(writer, 1);
    party_serve(party);
    party_await(party, writer->restarts && party_is_settled(party));
    assert_int_equal(writer->sprays, 11);
    assert_non_null(strstr(writer->notice, "differs"));
    party_end(party);
}

static void a_world_that_differs_says_so_and_recovers(void **state) {
    party *party = party_start("differs.jsonl");
    painter *sound = party_join(party, "sound", false), *astray = party_join(party, "astray", false);
    party_spray(astray, 3);
    party_await(party, party_is_settled(party));
    sb_event extra = party_ray(0, 0, 0);
    extra.relayed = true;
    assert_ok(sb_peer_receive(astray->visit->peer, &extra, &error));
    party_spray(sound, 4);
    party_spray(astray, 5);
    party_await(party, party_is_settled(party));
    assert_non_null(strstr(astray->notice, "differs"));
    assert_int_equal(astray->restarts, 1);
    assert_int_equal(astray->sprays, 12);
    assert_int_equal(sound->restarts, 0);
    party_end(party);
}

static void nothing_is_confirmed_while_the_disk_is_full(void **state) {
    party *party = party_start("full_disk.jsonl");
    painter *writer = party_join(party, "writer", false);
    party_spray(writer, 200);
    party_await(party, party_is_settled(party));
    struct rlimit was;
    getrlimit(RLIMIT_FSIZE, &was);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)system_describe(party->recording).size + 100, was.rlim_max});
    party_spray(writer, 20);
    party_await(party, strstr(writer->notice, "cannot save"));
    uint32_t waiting = visit_waiting(writer->visit);
    setrlimit(RLIMIT_FSIZE, &was);
    assert_int_equal(waiting, 20);
    assert_null(strstr(writer->notice, "full_disk"));
    party_await(party, party_is_settled(party));
    assert_int_equal(writer->sprays, 220);
    party_end(party);
}

static size_t allocated(void) {
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}

static void note_memory(void *user, const char *message) {
    *(size_t *)user = allocated();
}

// A warning about the last line is the only moment inside the start at which the test can look.
static size_t memory_to_start(const char *name, int rays) {
    party *party = party_make(name);
    FILE *file = fopen(party->recording, "w");
    fputs("{\"spraybake\":3}\n", file);
    for (int i = 0; i < rays; i++)
        fprintf(
            file,
            "%s{\"op\":\"spray\",\"from\":[0,%d,1],\"dir\":[0,0,-1],\"color\":\"#ff0000\",\"angle\":5,\"amount\":1}\n",
            i % 10 ? "" : "{\"op\":\"stroke\"}\n", i);
    fputs("{\"op\":\"fill\",\"object\":\"gone\",\"color\":\"#ff0000\"}\n", file);
    fclose(file);
    size_t before = allocated(), during = SIZE_MAX;
    server_def def = {.settings = party_settings(),
                      .scene = party->scene,
                      .recording = party->recording,
                      .place.address = INVITATION_LOOPBACK};
    def.settings.warn = note_memory;
    def.settings.user = &during;
    assert_ok(headless_load(party->scene, def.settings, false, &def.world, &error));
    assert_ok(sb_recorder_open_with_settings(def.recording, "", 0, NULL, &def.recorder, &error));
    assert_ok(server_create(&def, &party->server, &error));
    assert_int_not_equal(party->server->keeper.stored, 0);
    party->def = def;
    party_end(party);
    assert_int_not_equal(during, SIZE_MAX);
    return during - before;
}

static void the_servers_memory_does_not_grow_with_the_painting(void **state) {
    size_t small = memory_to_start("small.jsonl", 20000), large = memory_to_start("large.jsonl", 120000);
    assert_between((double)large, 0, (double)small + 2e6);
}

static void a_slow_painter_holds_nobody_up_and_costs_little(void **state) {
    enum { RAYS = 40000 };
    party *party = party_start("slow.jsonl");
    painter *host = party_join(party, "host", false), *slow = party_join(party, "slow", false);
    painter *quick = party_join(party, "quick", false);
    slow->stalled = true;
    uint64_t random = 1;
    for (int i = 0; i < RAYS; i++) {
        party_apply(host,
                    party_ray(hash_random(&random, -1, 1), hash_random(&random, -1, 1), sb_random_color((uint32_t)i)));
        party_await(party, visit_waiting(host->visit) < 4000);
    }
    party_await(party, quick->sprays == RAYS);
    assert_between((double)party->server->transport.connections[1].out.size, 0, 100000);
    slow->stalled = false;
    party_await(party, party_is_settled(party));
    assert_int_equal(slow->sprays, RAYS);
    assert_int_equal(slow->restarts, 0);
    party_end(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paint_that_was_stored_but_not_confirmed_arrives_once),
        cmocka_unit_test(a_kill_in_the_middle_of_a_write_loses_and_repeats_nothing),
        cmocka_unit_test(a_painter_follows_a_server_that_was_put_back),
        cmocka_unit_test(a_world_that_differs_says_so_and_recovers),
        cmocka_unit_test(nothing_is_confirmed_while_the_disk_is_full),
        cmocka_unit_test(the_servers_memory_does_not_grow_with_the_painting),
        cmocka_unit_test(a_slow_painter_holds_nobody_up_and_costs_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
