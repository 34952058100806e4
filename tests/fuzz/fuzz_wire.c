// Fuzzes what a server and a painter read once it is decrypted. The first byte says which of them gets the rest.
// Whatever a guest sends, the server's recording must then play back to the server's own checksum.
#include "fuzz/fuzz.h"

#include "net/party.h"

enum { TO_SERVER = 'S', TO_PAINTER = 'P', ROUNDS = 4 };

static const char *scene;
static sb_world *server_world, *painter_world;

typedef struct small_server {
    sb_recorder *recorder;
    keeper keeper;
    room room;
    wire_queue in, out;
} small_server;

static void open_server(small_server *server) {
    static const char *recording, *ledger, *painters;
    if (!scene) {
        scene = testing_write("party.obj", party_model, strlen(party_model));
        REQUIRE_OK(headless_load(scene, party_settings(), false, &server_world, &error));
        painter_world = party_world(scene, false);
        recording = testing_path("wire.jsonl");
        ledger = testing_path("wire-extras/server/ledger");
        painters = testing_path("wire-extras/server/painters");
    }
    remove(recording);
    remove(ledger);
    remove(painters);
    sb_reset(server_world);
    sb_reset(painter_world);
    *server = (small_server){.room = {.keeper = &server->keeper}};
    server->room.welcome =
        (protocol_welcome){.fingerprint = sb_world_get_info(server_world)->fingerprint, .settings = party_settings()};
    REQUIRE_OK(sb_recorder_open_with_settings(recording, "", 0, NULL, &server->recorder, &error));
    REQUIRE_OK(keeper_open(&server->keeper, server_world, server->recorder, recording, &error));
    room_admit(&server->room, server->room.seats, &server->in, &server->out);
}

static void close_server(small_server *server) {
    REQUIRE_OK(keeper_store(&server->keeper, &error));
    static const char *recording;
    recording = recording ? recording : testing_path("wire.jsonl");
    sb_reset(painter_world);
    REQUIRE_OK(sb_recording_play(recording, painter_world, false, &error));
    REQUIRE(party_checksum(painter_world) == party_checksum(server_world));
    room_release(&server->room, server->room.seats);
    keeper_close(&server->keeper);
    sb_recorder_close(server->recorder, NULL);
    wire_free(&server->in);
    wire_free(&server->out);
}

static void read_all(visit *visit, wire_queue *in, wire_queue *out) {
    static const protocol_presence presence = {.shown = true, .scale = 1, .held = 2, .train.driving = true};
    while (visit_read(visit, in)) {
        if (visit->welcomed && !visit->peer && visit_attach(visit, painter_world, &visit->end) == SB_OK) {
            const painter own = {.visit = visit, .world = painter_world};
            sb_event layer = sb_make_event(SB_OP_LAYER), move = sb_make_event(SB_OP_MOVE);
            layer.text = "Outline";
            move.name = "prop_board";
            party_spray(&own, 3);
            party_apply(&own, move);
            party_apply(&own, sb_make_event(SB_OP_UNDO));
            party_apply(&own, layer);
        }
        visit_write(visit, &presence, out);
    }
}

// Both sides of one good visit.
void fuzz_make_seeds(void) {
    small_server server;
    open_server(&server);
    sb_event ray = party_ray(0, 0, 0x0000ff);
    keeper_apply(&server.keeper, PROTOCOL_HOST, &ray);
    visit visit = {.def.name = "Fuzz"};
    wire_queue up = {0}, down = {0};
    wire_put(&up, &(char){TO_SERVER}, 1);
    wire_put(&down, &(char){TO_PAINTER}, 1);
    visit_connect(&visit, &server.in);
    for (int round = 1; round <= ROUNDS; round++) {
        wire_put(&up, wire_front(&server.in), server.in.size);
        room_update(&server.room, round);
        wire_put(&down, wire_front(&server.out), server.out.size);
        read_all(&visit, &server.out, &server.in);
    }
    REQUIRE(visit.caught_up && !visit_waiting(&visit));
    size_t mark = wire_begin(&down, PROTOCOL_ARRIVED);
    wire_put_number(&down, 2);
    wire_put_text(&down, "Another painter");
    wire_end(&down, mark);
    mark = wire_begin(&down, PROTOCOL_PRESENCE);
    wire_put_number(&down, 2);
    protocol_put_presence(&down, &(protocol_presence){.train.driving = true});
    wire_end(&down, mark);
    protocol_say_number(&down, PROTOCOL_LEFT, 2);
    protocol_say(&down, PROTOCOL_NOTICE, "The server saves again");
    visit_free(&visit);
    close_server(&server);
    fuzz_add_seed(wire_front(&up), up.size);
    fuzz_add_seed(wire_front(&down), down.size);
    wire_free(&up);
    wire_free(&down);
}

bool fuzz_run(const uint8_t *bytes, size_t size) {
    if (size == 0)
        return false;
    if (bytes[0] == TO_SERVER) {
        small_server server;
        open_server(&server);
        wire_put(&server.in, bytes + 1, size - 1);
        for (int round = 1; round <= ROUNDS; round++)
            room_update(&server.room, round);
        bool accepted = server.room.seats->state == SEAT_FOLLOWING;
        close_server(&server);
        return accepted;
    }
    visit visit = {0};
    wire_queue in = {0}, out = {0};
    sb_reset(painter_world);
    wire_put(&in, bytes + 1, size - 1);
    read_all(&visit, &in, &out);
    bool accepted = visit.caught_up && visit.end.code == SB_OK;
    REQUIRE(wire_clean_text(visit.welcome.scene) && !strpbrk(visit.welcome.scene, "/\\"));
    for (int i = 0; i < visit.other_count; i++)
        REQUIRE(wire_clean_text(visit.others[i].name));
    visit_free(&visit);
    wire_free(&in);
    wire_free(&out);
    return accepted;
}
