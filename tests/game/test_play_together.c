// Painting together in the whole game, as the host and as a guest. The other side is scripted, on the loopback address.
#include "game/player.h"
#include "net/party.h"

#include "app/commands.h"
#include "app/controls.h"
#include "app/panels.h"

// A floor, a wall along z = -2, and a crate between the wall and the player.
static const char crate_room[] =
    "o floor\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nv -4 0 -4\nf 1 2 3 4\n"
    "o wall\nv -3 0 -2\nv 3 0 -2\nv 3 2.4 -2\nv -3 2.4 -2\nf 5 6 7 8\n"
    "o prop_crate\nv 1 0 -1\nv 1.4 0 -1\nv 1.4 0.4 -1\nv 1 0.4 -1\nv 1 0 -1.4\nv 1.4 0 -1.4\n"
    "v 1.4 0.4 -1.4\nv 1 0.4 -1.4\nf 9 10 11 12\nf 14 13 16 15\nf 12 11 15 16\nf 13 14 10 9\n"
    "f 13 9 12 16\nf 10 14 15 11\n";

static game played;

#define play_until(party, condition) party_await(party, (player_frames(&played, 1), (condition)))

static void stand(float x, float z, float pitch) {
    camera camera = played.player.camera;
    camera.eye = (vec3s){{x, 1.62f, z}};
    camera.yaw = 0;
    camera.pitch = pitch;
    controls_place_player(&played, &camera);
    player_frames(&played, 2);
}

static void choose(command chosen) {
    panels_show(&played, SCREEN_TOGETHER);
    player_frames(&played, 1);
    commands_run_chosen(&played, chosen);
    player_frames(&played, 1);
    panels_show(&played, SCREEN_PLAY);
}

static bool all_agree(const party *party) {
    const visit *visit = played.company.client ? &played.company.client->visit : NULL;
    return visit && visit->caught_up && !visit_waiting(visit) && party_is_settled(party) &&
           party_checksum(party->painters->world) == played.level.info->checksum;
}

// Hosts the open painting, and has a scripted guest join it.
static party *host(void) {
    choose(COMMAND_HOST);
    assert_non_null(played.company.hosting);
    assert_string_equal(played.company.invitation.address, "127.0.0.1");
    party *party = party_make("unused.jsonl");
    painter *guest = party_dial(party, "Ana", played.company.invitation);
    party_await(party, guest->visit->welcomed);
    assert_ok(headless_load(played.level.scene.text, guest->visit->welcome.settings, true, &guest->world, &error));
    assert_ok(visit_attach(guest->visit, guest->world, &error));
    play_until(party, all_agree(party));
    return party;
}

static sb_event ray_at_wall(float x, sb_color color) {
    return props_ray((sb_vec3){x, 1, -1.7f}, (sb_vec3){x, 1, -2}, color, 10, 20);
}

static sb_paint wall_at(float x, float y) {
    assert_ok(sb_update(played.level.world, &error));
    return player_paint_along(&played, (sb_vec3){x, y, -1.9f}, (sb_vec3){0, 0, -1});
}

static const sb_object_info *find(const sb_world *world, const char *name) {
    return sb_object_get_info(world, sb_object_find(world, name));
}

// The share of the view whose red is these many times its green and its blue. The scene is grey.
static double red_share(double over_green, double over_blue) {
    uint8_t rgb[160 * 90 * 3];
    sb_view view = camera_view(&played.player.camera, 160, 90);
    view.draw_more = effects_draw;
    view.user = played.level.effects;
    assert_ok(sb_render_pixels(played.level.renderer, &view, rgb, &error));
    int count = 0;
    for (size_t i = 0; i < sizeof rgb; i += 3)
        count += rgb[i] > 50 && rgb[i] > over_green * rgb[i + 1] && rgb[i] > over_blue * rgb[i + 2];
    return count / (160.0 * 90);
}

static double coat_share(void) {
    return red_share(2, 2);
}

static double cardboard_share(void) {
    return red_share(1.1, 1.3);
}

static void a_host_sees_a_guest_and_keeps_both_their_paint(void **state) {
    player_start(&played, "hosted.obj", crate_room);
    stand(0, -1, 0);
    player_click(&played, SDL_BUTTON_LEFT);
    uint64_t before = played.level.info->checksum;
    party *party = host();
    painter *guest = party->painters;
    assert_int_equal(party_checksum(guest->world), before);
    assert_true(player_was_told(&played, "Ana is here"));

    stand(-1, -1, 0);
    player_click(&played, SDL_BUTTON_LEFT);
    party_apply(guest, ray_at_wall(-2, 0x0000ff));
    play_until(party, all_agree(party));
    player_key(&played, SDL_SCANCODE_Z, KMOD_LCTRL);
    assert_near(wall_at(-1, 1.62f).cover, 0, 0);
    assert_int_equal(wall_at(-2, 1).color, 0x0000ff);

    stand(0, 2, 0);
    assert_near(coat_share(), 0, 0);
    guest->presence = (protocol_presence){.shown = true,
                                          .on_foot = true,
                                          .eye = {0, 1.62f, 0},
                                          .look.z = -1,
                                          .nozzle = {0, 1.4f, -1.7f},
                                          .aim.z = -1,
                                          .pressure = 1,
                                          .scale = 1};
    play_until(party, played.session.friends.figures[0].shown);
    assert_between(coat_share(), 0.02, 0.2);

    // It quits with paint that the server has not had yet.
    stand(2, -1, 0);
    player_button(SDL_BUTTON_RIGHT, true);
    player_button(SDL_BUTTON_RIGHT, false);
    player_frames(&played, 1);
    uint64_t rays = played.level.info->rays;
    options options = played.options;
    assert_true(game_close(&played));
    party_await(party, guest->visit->end.code != SB_OK);
    assert_ok(game_open(&played, &options, &error));
    assert_non_null(strstr(guest->visit->end.message, "stopped hosting"));
    assert_int_equal(played.level.info->rays, rays);
    assert_int_equal(played.level.info->checksum, party_checksum(guest->world));
    assert_int_equal(wall_at(-2, 1).color, 0x0000ff);
    party_end(party);
    assert_true(game_close(&played));
}

static void a_crate_passes_between_painters(void **state) {
    player_start(&played, "crate.obj", crate_room);
    party *party = host();
    painter *guest = party->painters;
    const sb_object_info *crate = find(played.level.world, "prop_crate");
    stand(1.2f, 0, -50);
    guest->presence.held = crate->index + 1;
    play_until(party, !physics_target(played.level.physics).id);
    sb_event move = sb_make_event(SB_OP_MOVE);
    move.name = "prop_crate";
    move.pose = crate->pose;
    move.pose.position.x -= 2;
    party_apply(guest, move);
    play_until(party, all_agree(party));
    stand(-0.8f, 0, -50);
    player_key(&played, SDL_SCANCODE_E, KMOD_NONE);
    assert_int_equal(physics_get_state(played.level.physics)->held.id, 0);

    guest->presence.held = 0;
    play_until(party, physics_target(played.level.physics).id);
    player_key(&played, SDL_SCANCODE_E, KMOD_NONE);
    player_move(0, -400);
    play_until(party, guest->visit->others[0].presence.held == crate->index + 1 &&
                          find(guest->world, "prop_crate")->pose.position.y > move.pose.position.y + 0.5f);
    choose(COMMAND_PART);
    assert_null(played.company.client);
    party_end(party);
    assert_true(game_close(&played));
}

static void a_guest_has_their_own_undo_and_stencil_and_keeps_the_painting(void **state) {
    party *party = party_make("guest.jsonl");
    party->scene = testing_write("guest.obj", crate_room, strlen(crate_room));
    party_serve(party);
    painter *other = party_join(party, "host", false);
    party_apply(other, ray_at_wall(-2, 0x0000ff));
    player_open(&played, party->scene);
    path own = played.painting.file;
    char invitation[INVITATION_TEXT_SIZE];
    invitation_format(&party->invitation, invitation);
    SDL_SetClipboardText(invitation);
    choose(COMMAND_JOIN);
    play_until(party, all_agree(party));
    assert_string_not_equal(played.painting.file.text, own.text);
    assert_false(played.painting.has_rests);
    assert_int_equal(played.level.def.texture_size, party_settings().texture_size);

    stand(0, -1, 0);
    player_key(&played, SDL_SCANCODE_Z, KMOD_LCTRL);
    assert_true(player_was_told(&played, "Nothing to undo"));
    player_key(&played, SDL_SCANCODE_T, KMOD_NONE);
    player_key(&played, SDL_SCANCODE_RETURN, KMOD_NONE);
    assert_int_equal(played.level.info->stencil_image, PROTOCOL_IMAGES + 1);
    play_until(party, all_agree(party));
    assert_int_equal(sb_author_get_info(other->world, 1).stencil_image, PROTOCOL_IMAGES + 1);
    assert_int_equal(sb_author_get_info(other->world, 0).stencil_image, 0);

    stand(-1.5f, 0, 0);
    other->presence = (protocol_presence){.shown = true, .nozzle = {0, 1, 3}, .aim.z = -1, .scale = 1};
    play_until(party, played.session.friends.figures[0].shown);
    double before = cardboard_share();
    sb_event stencil = sb_make_event(SB_OP_STENCIL);
    stencil.image = PROTOCOL_IMAGES + 1;
    stencil.pose.position = (sb_vec3){-1.5f, 1.6f, -1.99f};
    stencil.width = stencil.height = 1;
    party_apply(other, stencil);
    play_until(party, all_agree(party));
    player_frames(&played, 1);
    assert_between(cardboard_share() - before, 0.03, 0.12);

    // The server goes, and the guest paints on, and then gives up.
    party_stop_serving(party);
    stand(2, -1, 0);
    player_click(&played, SDL_BUTTON_LEFT);
    choose(COMMAND_PART);
    player_restart(&played);
    assert_int_equal(wall_at(-2, 1).color, 0x0000ff);
    assert_between(wall_at(2, 1.62f).cover, 0.1, 1);

    // Undo still takes the guest's own stroke back, and never the host's.
    assert_int_equal(played.level.info->stencil_image, PROTOCOL_IMAGES + 1);
    for (int i = 0; i < 3; i++)
        player_key(&played, SDL_SCANCODE_Z, KMOD_LCTRL);
    assert_int_equal(wall_at(-2, 1).color, 0x0000ff);
    assert_near(wall_at(2, 1.62f).cover, 0, 0);
    player_key(&played, SDL_SCANCODE_N, KMOD_LCTRL);
    assert_int_equal(played.level.gate.author, 0);
    party_end(party);
    assert_true(game_close(&played));
}

static void a_player_who_gives_up_unsaved_paint_can_join(void **state) {
    party *party = party_make("late.jsonl");
    party->scene = testing_write("late.obj", crate_room, strlen(crate_room));
    party_serve(party);
    player_open(&played, party->scene);
    assert_ok(folders_make(testing_path("drive"), &error));
    assert_true(painting_save_in(&played.painting, testing_path("drive")));
    assert_int_equal(rename(testing_path("drive"), testing_path("unplugged")), 0);
    stand(0, -1, 0);
    player_click(&played, SDL_BUTTON_LEFT);
    char invitation[INVITATION_TEXT_SIZE];
    invitation_format(&party->invitation, invitation);
    SDL_SetClipboardText(invitation);
    panels_show(&played, SCREEN_TOGETHER);
    commands_run_chosen(&played, COMMAND_JOIN);
    assert_int_equal(played.interface.screen, SCREEN_UNSAVED);
    commands_run_chosen(&played, COMMAND_LEAVE);
    play_until(party, !played.company.client || company_shares(&played.company));
    assert_true(company_shares(&played.company) && !played.painting.may_discard);
    party_end(party);
    game_close(&played);
}

static void the_train_follows_whoever_last_worked_it(void **state) {
    player_open(&played, "yard");
    party *party = host();
    painter *guest = party->painters;
    const physics_state *physics = physics_get_state(played.level.physics);
    const protocol_train *seen = &guest->visit->others[0].presence.train;
    play_until(party, seen->driving);
    uint64_t checksum = played.level.info->checksum;
    guest->presence.train = (protocol_train){.turn = 1, .driving = true, .phase = 2, .seconds = 3};
    play_until(party, physics->train.running && !seen->driving);
    assert_int_equal(played.level.info->checksum, checksum);

    // Its driver leaves, and the host drives it on.
    float x = find(played.level.world, "car_1")->pose.position.x;
    transport_close(&guest->client->transport);
    guest->stalled = true;
    play_until(party, fabsf(find(played.level.world, "car_1")->pose.position.x - x) > 1);
    party_end(party);
    assert_true(game_close(&played));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_sees_a_guest_and_keeps_both_their_paint),
        cmocka_unit_test(a_crate_passes_between_painters),
        cmocka_unit_test(a_guest_has_their_own_undo_and_stencil_and_keeps_the_painting),
        cmocka_unit_test(a_player_who_gives_up_unsaved_paint_can_join),
        cmocka_unit_test(the_train_follows_whoever_last_worked_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
