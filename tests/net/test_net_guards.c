// Who is let in, and what a guest may do.
#include "net/party.h"

#include "net/rules.h"

#include <sys/stat.h>

static void invitations_are_read_whole_or_not_at_all(void **state) {
    invitation first = {"paint.example", 28470, {1, 2, 3, [23] = 255}}, second;
    char text[INVITATION_TEXT_SIZE], padded[INVITATION_TEXT_SIZE + 4];
    invitation_format(&first, text);
    snprintf(padded, sizeof padded, " %s\r\n", text);
    assert_ok(invitation_parse(padded, &second, &error));
    assert_string_equal(second.address, first.address);
    assert_int_equal(second.port, first.port);
    assert_memory_equal(second.key, first.key, sizeof first.key);
    for (size_t length = strlen(text); length-- > 0;) {
        text[length] = '\0';
        assert_refused(invitation_parse(text, &second, &error), SB_ERROR_FORMAT, "invitation");
    }
    assert_false(invitation_parse_place("127.0.0.1:65536", &second));
    assert_false(invitation_parse_place("127.0.0.1", &second));
}

// Passes on the packet that is in `packet`, and leaves the reply there.
static bool pass(channel *to, wire_queue *packet, wire_queue *plain) {
    wire_queue reply = {0};
    bool taken = channel_receive(to, wire_front(packet), packet->size, plain, &reply);
    wire_free(packet);
    *packet = reply;
    return taken;
}

static void a_channel_refuses_another_key_a_change_and_a_repeat(void **state) {
    enum { GOOD, OTHER_KEY, CHANGED, REPEATED };
    assert_true(sodium_init() >= 0);
    for (int fault = GOOD; fault <= REPEATED; fault++) {
        channel painter, server;
        wire_queue packet = {0}, plain = {0};
        channel_start(&server, (uint8_t[INVITATION_KEY_BYTES]){1}, true, &packet);
        channel_start(&painter, (uint8_t[INVITATION_KEY_BYTES]){fault == OTHER_KEY ? 2 : 1}, false, &packet);
        assert_true(pass(&server, &packet, &plain) && pass(&painter, &packet, &plain) &&
                    pass(&server, &packet, &plain));
        uint8_t sealed[5 + CHANNEL_OVERHEAD];
        channel_seal(&painter, (const uint8_t *)"paint", 5, sealed);
        sealed[3] ^= fault == CHANGED;
        if (fault == REPEATED)
            assert_true(channel_receive(&server, sealed, sizeof sealed, &plain, &packet));
        assert_int_equal(channel_receive(&server, sealed, sizeof sealed, &plain, &packet), fault == GOOD);
        assert_int_equal(plain.size, fault == GOOD || fault == REPEATED ? 5 : 0);
        wire_free(&plain);
    }
}

static void a_wrong_key_gets_no_answer_and_no_seat(void **state) {
    party *party = party_start("stranger.jsonl");
    invitation wrong = party->invitation;
    wrong.key[0] ^= 1;
    painter *stranger = party_dial(party, "stranger", wrong);
    party_await(party, stranger->visit->end.code != SB_OK);
    assert_non_null(strstr(stranger->visit->end.message, "No answer"));
    assert_true(stranger->relay->bytes_up > 0);
    assert_int_equal(stranger->relay->bytes_down, 0);
    assert_int_equal(party->server->room.seats[0].state, SEAT_FREE);
    party_end(party);
}

static void the_key_is_private_and_outlasts_a_restart(void **state) {
    party *party = party_start("private.jsonl");
    invitation first = party->invitation;
    struct stat status;
    assert_int_equal(stat(testing_path("private-extras/server/key"), &status), 0);
    assert_int_equal(status.st_mode & 077, 0);
    party_stop_serving(party);
    party_serve(party);
    assert_memory_equal(party->invitation.key, first.key, sizeof first.key);
    party_end(party);
}

static void names_stay_text_and_are_not_seen_on_the_wire(void **state) {
    party *party = party_start("names.jsonl");
    painter *first = party_join(party, "first", false);
    first->relay->secret = "Zo\xc3\xab %s";
    party_dial(party, "Zo\xc3\xab %s\n\x1b[2J\xff\xe2\x80\xa8", party->invitation)->relay->secret =
        first->relay->secret;
    party_await(party, first->visit->other_count == 1);
    assert_string_equal(first->visit->others[0].name, "Zo\xc3\xab %s??[2J????");
    party_end(party);
}

static void another_release_or_model_is_told_so(void **state) {
    party *party = party_start("versions.jsonl");
    painter *older = party_dial(party, "older", party->invitation);
    wire_queue *hello = &older->client->transport.connections->out;
    wire_drop(hello, hello->size);
    protocol_say(hello, PROTOCOL_HELLO, "0.9.0-1");
    party_await(party, older->visit->end.code != SB_OK);
    assert_non_null(strstr(older->visit->end.message, PROTOCOL_RELEASE ", and you have 0.9.0-1"));

    painter *edited = party_dial(party, "edited", party->invitation);
    party_await(party, edited->visit->welcomed);
    assert_string_equal(edited->visit->welcome.scene, "party.obj");
    sb_world *other = party_world(
        testing_write("edited.obj", party_model, (size_t)(strstr(party_model, "o prop") - party_model)), false);
    assert_refused(visit_attach(edited->visit, other, &error), SB_ERROR_VERSION, "another version");
    sb_world_destroy(other);
    party_end(party);
}

static void the_seventeenth_painter_is_told_that_it_is_full(void **state) {
    party *party = party_start("full.jsonl");
    for (int i = 0; i < PROTOCOL_MAX_PAINTERS - 1; i++) {
        painter *guest = party_dial(party, "guest", party->invitation);
        party_await(party, guest->visit->welcomed);
    }
    painter *late = party_dial(party, "late", party->invitation);
    party_await(party, late->visit->end.code != SB_OK);
    assert_non_null(strstr(late->visit->end.message, "full"));
    assert_int_equal(party_join(party, "host", false)->visit->other_count, PROTOCOL_MAX_PAINTERS - 1);
    party_end(party);
}

// Sends the event as a program that ignores the rules would, and returns the server's reason.
static const char *send_unchecked(party *party, sb_event event) {
    painter *guest = party_join(party, "guest", false);
    guest->stalled = true;
    connection *connection = guest->client->transport.connections;
    size_t mark = wire_begin(&connection->out, PROTOCOL_EVENTS);
    assert_ok(protocol_put_event(&connection->out, guest->visit->encoder, &event, &error));
    wire_end(&connection->out, mark);
    const keeper *keeper = &party->server->keeper;
    ledger_cursor cursor = {.place = keeper->stored};
    party_await(party, (transport_update(&guest->client->transport, 0), keeper->stored > cursor.place));
    ledger_entry entry = {0};
    wire_reader body = {0};
    assert_true(ledger_peek(&keeper->ledger, &cursor, keeper->stored, &entry, &body));
    assert_int_equal(entry.kind, LEDGER_REFUSAL);
    snprintf(guest->notice, sizeof guest->notice, "%.*s", (int)body.size, (const char *)body.bytes);
    wire_free(&cursor.ahead);
    return guest->notice;
}

static void a_guest_acts_only_as_themselves_and_within_limits(void **state) {
    party *party = party_start("limits.jsonl");
    uint64_t checksum = party_checksum(party->def.world);
    assert_non_null(strstr(send_unchecked(party, party_ray(0, 0, 0)), "another painter"));
    assert_non_null(strstr(send_unchecked(party, sb_make_event(SB_OP_UNDO)), "another painter"));
    sb_event event = sb_make_event(SB_OP_REMOVE_IMAGE);
    event.image = 1;
    assert_non_null(strstr(send_unchecked(party, event), "another painter's"));
    event = sb_make_event(SB_OP_REMOVE);
    event.name = "wall";
    assert_non_null(strstr(send_unchecked(party, event), "Only the host"));
    event.op = SB_OP_REST;
    assert_non_null(strstr(send_unchecked(party, event), "Only the host"));
    event.op = SB_OP_MOVE;
    event.time = 1e9;
    assert_non_null(strstr(send_unchecked(party, event), "a day after"));
    event.time = 0;
    event.name = "../wall";
    assert_non_null(strstr(send_unchecked(party, event), "none named"));
    assert_int_equal(party_checksum(party->def.world), checksum);
    party_end(party);

    event = sb_make_event(SB_OP_LAYER);
    event.author = 1;
    event.text = "two\nlines";
    assert_refused(rules_check(&event, 1, &error), SB_ERROR_LIMIT, "plain text");
    event = sb_make_event(SB_OP_IMAGE);
    event.image = PROTOCOL_IMAGES + 1;
    event.png_size = RULES_MAX_BYTES + 1;
    assert_refused(rules_check(&event, 1, &error), SB_ERROR_LIMIT, "8 MB");
}

static void heavy_work_is_held_back_and_not_refused(void **state) {
    enum { FILLS = 60 };
    party *party = party_start("heavy.jsonl");
    painter *heavy = party_join(party, "heavy", false), *light = party_join(party, "light", false);
    sb_event fill = sb_make_event(SB_OP_FILL);
    fill.name = "wall";
    double start = machine_seconds();
    for (int i = 0; i < FILLS; i++)
        party_apply(heavy, fill);
    party_spray(light, 1);
    party_await(party, party_is_settled(party));
    assert_true(machine_seconds() - start >=
                ((FILLS - 1) * rules_work(&fill) - RULES_WORK_AT_ONCE) / RULES_WORK_A_SECOND);
    assert_int_equal(heavy->visit->refusals, 0);
    assert_int_equal(sb_world_get_info(light->world)->rays, FILLS + 1);
    party_end(party);
}

static void only_the_host_removes_a_guest_and_that_changes_the_key(void **state) {
    party *party = party_start("removal.jsonl");
    invitation old = party->invitation;
    painter *host = party_join(party, "host", false), *friend = party_join(party, "friend", false);
    painter *vandal = party_join(party, "vandal", false), *upstart = party_join(party, "upstart", false);
    assert_true(client_order(upstart->client, PROTOCOL_REMOVE, friend->visit->welcome.author));
    party_await(party, upstart->visit->end.code != SB_OK);
    assert_true(client_order(host->client, PROTOCOL_REMOVE, vandal->visit->welcome.author));
    party_spray(friend, 10);
    party_await(party, vandal->visit->end.code != SB_OK &&
                           memcmp(party->server->invitation.key, old.key, sizeof old.key) != 0);
    assert_non_null(strstr(vandal->visit->end.message, "removed you"));
    assert_memory_equal(vandal->client->invitation.key, old.key, sizeof old.key);
    party_spray(friend, 10);
    party_await(party, host->sprays == 20 && party_is_settled(party));
    assert_int_equal(friend->visit->end.code, SB_OK);
    assert_memory_equal(friend->client->invitation.key, party->server->invitation.key, sizeof old.key);
    painter *again = party_dial(party, "vandal", old);
    party_await(party, again->relay->bytes_up > 200);
    assert_int_equal(again->relay->bytes_down, 0);
    party_end(party);
}

static void one_painter_holds_a_thing_at_a_time(void **state) {
    party *party = party_start("holds.jsonl");
    painter *first = party_join(party, "first", false), *second = party_join(party, "second", false);
    first->presence.held = sb_object_get_info(first->world, sb_object_find(first->world, "prop_board"))->index + 1;
    party_await(party, second->visit->others[0].presence.held);
    second->presence = (protocol_presence){.held = first->presence.held, .shown = true};
    party_await(party, first->visit->others[0].presence.shown);
    assert_int_equal(first->visit->others[0].presence.held, 0);

    sb_event move = sb_make_event(SB_OP_MOVE);
    move.name = "prop_board";
    party->server->room.seats[0].held_since -= 60;
    party_apply(second, move);
    party_await(party, party_is_settled(party));
    assert_non_null(strstr(second->notice, "first is holding that"));

    first->presence.held = 0;
    party_await(party, second->visit->other_count && !second->visit->others[0].presence.held);
    move.pose = props_at(0, 0, 1);
    party_apply(second, move);
    party_await(party, party_is_settled(party));
    assert_near(sb_object_get_info(first->world, sb_object_find(first->world, "prop_board"))->pose.position.z, 1, 0);
    party_end(party);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(invitations_are_read_whole_or_not_at_all),
        cmocka_unit_test(a_channel_refuses_another_key_a_change_and_a_repeat),
        cmocka_unit_test(a_wrong_key_gets_no_answer_and_no_seat),
        cmocka_unit_test(the_key_is_private_and_outlasts_a_restart),
        cmocka_unit_test(names_stay_text_and_are_not_seen_on_the_wire),
        cmocka_unit_test(another_release_or_model_is_told_so),
        cmocka_unit_test(the_seventeenth_painter_is_told_that_it_is_full),
        cmocka_unit_test(a_guest_acts_only_as_themselves_and_within_limits),
        cmocka_unit_test(heavy_work_is_held_back_and_not_refused),
        cmocka_unit_test(only_the_host_removes_a_guest_and_that_changes_the_key),
        cmocka_unit_test(one_painter_holds_a_thing_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
