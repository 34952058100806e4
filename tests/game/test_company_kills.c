// A game that hosts, and one that has joined, are killed at random moments as all paint.
//
//     test_company_kills [KILLS]
#include "game/player.h"
#include "net/party.h"

#include "app/commands.h"
#include "app/panels.h"

#include <poll.h>

enum { MOST_STATES = 1 << 20, FRIEND_COLOR = 0x123456 };

// What the game's process tells once it paints with the others.
typedef struct report {
    invitation invitation;
    uint32_t author;
    path recording;
} report;

static long wanted_kills = 1;
static uint64_t stream = 1;

// The child's part, which never ends. With no invitation it hosts.
static int play(const char *model, const char *invitation) {
    static game game;
    options options = {.scene = model, .width = 160, .height = 90, .level.texture_size = 64};
    SDL_strlcpy(options.join, invitation ? invitation : "", sizeof options.join);
    assert_ok(game_open(&game, &options, &error));
    if (!invitation) {
        panels_show(&game, SCREEN_TOGETHER);
        commands_run_chosen(&game, COMMAND_HOST);
        panels_show(&game, SCREEN_PLAY);
    }
    while (game.company.client && !game.company.client->visit.caught_up)
        player_frames(&game, 1);
    report told = {game.company.invitation, game.level.gate.author, game.painting.file};
    if (!game.company.client || write(STDOUT_FILENO, &told, sizeof told) != sizeof told)
        return 1;
    for (int frame = 0;; frame++) {
        if (frame % 15 == 0 || frame % 15 == 11)
            player_button(SDL_BUTTON_LEFT, frame % 15 == 0);
        player_point(70 + frame % 20, 35 + frame % 17);
        player_frames(&game, 1);
        SDL_Delay(5);
    }
}

static child start_game(party *party, const char *invitation, report *heard) {
    const char *program = BUILD_DIR "/tests/test_company_kills";
    child game =
        children_start((const char *[]){program, "play", party->scene, invitation, NULL}, testing_path("errors"));
    party_await(party, poll(&(struct pollfd){game.output, POLLIN, 0}, 1, 0) > 0);
    assert_int_equal(read(game.output, heard, sizeof *heard), sizeof *heard);
    return game;
}

// Each state that a friend's world has had in the server's order, and the sprays that led there.
static struct { uint64_t checksums[MOST_STATES], count, friends_sprays, games_sprays; } order;

static void note_state(void *user, const sb_event *event) {
    assert_true(order.count < MOST_STATES);
    order.checksums[order.count++] = party_checksum(user);
    if (event->op == SB_OP_SPRAY)
        ++*(event->color == FRIEND_COLOR ? &order.friends_sprays : &order.games_sprays);
}

// The friend sprays until the game's paint has come, and a while longer. Returns how often.
static uint64_t paint_and_kill(party *party, painter *friend, child game) {
    uint64_t sprays = 0, before = order.games_sprays;
    party_await(party, order.games_sprays > before);
    for (double end = machine_seconds() + hash_random(&stream, 0, 1); machine_seconds() < end; sprays++) {
        party_apply(friend, party_ray(hash_random(&stream, -1, 1), 0, FRIEND_COLOR));
        party_update(party);
    }
    assert_true(children_kill_soon(game, 0.02f, &stream));
    close(game.output);
    return sprays;
}

typedef struct search {
    sb_world *world;
    uint64_t checksum;
    bool found;
} search;

static void look_for_state(void *user, const sb_event *event) {
    search *search = user;
    search->found |= party_checksum(search->world) == search->checksum;
}

// Plays the recording, and gives the checksum at its end. True if it passed through the state with that checksum.
static bool play_through(const party *party, const char *recording, uint64_t *checksum) {
    search search = {party_world(party->scene, false), *checksum, false};
    sb_listen(search.world, look_for_state, &search);
    if (system_describe(recording).size > 0)
        assert_ok(sb_recording_play(recording, search.world, false, &error));
    look_for_state(&search, NULL);
    *checksum = party_checksum(search.world);
    sb_world_destroy(search.world);
    return search.found;
}

static void a_killed_host_loses_nothing_that_it_confirmed(void **state) {
    party *party = party_make("unused.jsonl");
    report heard;
    child game = start_game(party, NULL, &heard);
    painter *friend = party_dial(party, "friend", heard.invitation);
    party_await(party, friend->visit->welcomed);
    assert_ok(headless_load(party->scene, friend->visit->welcome.settings, true, &friend->world, &error));
    assert_ok(visit_attach(friend->visit, friend->world, &error));
    sb_listen(friend->world, note_state, friend->world);
    uint64_t sprays = 0;
    for (long kills = 0; kills < wanted_kills; kills++) {
        sprays += paint_and_kill(party, friend, game);
        uint64_t confirmed = party_checksum(friend->world);
        assert_true(play_through(party, heard.recording.text, &confirmed));
        // The friend does not wait for the link to time out.
        friend->visit->wants_new_connection = true;
        game = start_game(party, NULL, &heard);
        friend->relay->server.sin_port = htons(heard.invitation.port);
        party_await(party, friend->visit->caught_up && !visit_waiting(friend->visit));
        assert_int_equal(order.friends_sprays, sprays);
        assert_int_equal(friend->restarts, 0);
    }
    party_kill_tool(game);
    close(game.output);
    party_end(party);
}

static void a_killed_guest_keeps_a_true_copy_and_comes_back(void **state) {
    party *party = party_start("served.jsonl");
    painter *friend = party_join(party, "host", false);
    order.count = order.friends_sprays = 0;
    sb_listen(friend->world, note_state, friend->world);
    char invitation[INVITATION_TEXT_SIZE];
    invitation_format(&party->invitation, invitation);
    uint64_t sprays = 0;
    for (long kills = 0; kills < wanted_kills; kills++) {
        report heard;
        child game = start_game(party, invitation, &heard);
        assert_int_equal(heard.author, 1);
        sprays += paint_and_kill(party, friend, game);
        party_await(party, party_is_settled(party));
        assert_int_equal(order.friends_sprays, sprays);
        uint64_t kept = 0;
        play_through(party, heard.recording.text, &kept);
        bool was_a_state = kept == party_checksum(friend->world);
        for (uint64_t i = 0; i < order.count; i++)
            was_a_state |= kept == order.checksums[i];
        assert_true(was_a_state);
    }
    party_end(party);
}

int main(int count, char **arguments) {
    if (count > 2 && strcmp(arguments[1], "play") == 0)
        return play(arguments[2], arguments[3]);
    wanted_kills = count > 1 ? strtol(arguments[1], NULL, 10) : wanted_kills;
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    setenv("SDL_AUDIODRIVER", "none", 1);
    setenv("MESA_SHADER_CACHE_DIR", BUILD_DIR, 0);
    const char *const variables[] = {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"};
    for (int i = 0; i < 3; i++)
        setenv(variables[i], testing_path("home"), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_killed_host_loses_nothing_that_it_confirmed),
        cmocka_unit_test(a_killed_guest_keeps_a_true_copy_and_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
