// Peers that predict their own paint end with the paint of the server's order, and a codec gives events back exactly.
//
//     test_together [SEEDS [FIRST]]
#include "support/histories.h"

#include "base/array.h"
#include "base/hash.h"
#include "base/memory.h"
#include "support/props.h"

#include <stdio.h>

enum { PAINTERS = 3, MOST_MESSAGES = 4000 };

static uint64_t seed_count = 4, first_seed;

typedef enum message_kind { EVENT, CONFIRMED, REFUSED } message_kind;

// One direction of a connection, which keeps the order.
typedef struct wire {
    sb_codec *encoder, *decoder;
    message_kind kinds[MOST_MESSAGES];
    size_t sent, taken;
    uint8_t bytes[1 << 22];
    size_t written, read;
} wire;

typedef struct member {
    sb_world *world;
    sb_peer *peer;
    wire up, down;
} member;

typedef struct party {
    sb_world *server;
    wire stored;
    member painters[PAINTERS];
    int restarts;
} party;

static party all;

static void open_wire(wire *wire) {
    sb_codec_destroy(wire->encoder);
    sb_codec_destroy(wire->decoder);
    wire->sent = wire->taken = wire->written = wire->read = 0;
    assert_ok(sb_codec_create(&wire->encoder, &error));
    assert_ok(sb_codec_create(&wire->decoder, &error));
}

static void send_event(void *user, const sb_event *event) {
    wire *wire = user;
    size_t size;
    assert_true(wire->sent < MOST_MESSAGES);
    assert_ok(sb_codec_encode(wire->encoder, event, wire->bytes + wire->written, sizeof wire->bytes - wire->written,
                              &size, &error));
    wire->written += size;
    wire->kinds[wire->sent++] = EVENT;
}

static sb_event take_event(wire *wire) {
    sb_event event;
    size_t used;
    assert_ok(
        sb_codec_decode(wire->decoder, wire->bytes + wire->read, wire->written - wire->read, &event, &used, &error));
    wire->read += used;
    return event;
}

static void store(void *user, const sb_event *event) {
    send_event(&all.stored, event);
}

static void serve(member *from) {
    if (from->up.taken == from->up.sent)
        return;
    from->up.taken++;
    sb_event event = take_event(&from->up);
    bool taken = sb_apply(all.server, &event, NULL) == SB_OK;
    from->down.kinds[from->down.sent++] = taken ? CONFIRMED : REFUSED;
    for (member *other = all.painters; other < all.painters + PAINTERS && taken; other++)
        if (other != from)
            send_event(&other->down, &event);
}

// With a peer, the events go through it.
static void replay_stored(sb_world *world, sb_peer *peer) {
    sb_codec_destroy(all.stored.decoder);
    assert_ok(sb_codec_create(&all.stored.decoder, &error));
    for (all.stored.read = 0; all.stored.read < all.stored.written;) {
        sb_event event = take_event(&all.stored);
        assert_ok(peer ? sb_peer_receive(peer, &event, &error) : sb_apply(world, &event, &error));
    }
}

// The painter first hears what became of the events that the server has had.
static void restart(member *member) {
    sb_peer_restart(member->peer);
    for (wire *down = &member->down; down->taken < down->sent;)
        if (down->kinds[down->taken++] == EVENT)
            take_event(down);
        else
            assert_ok(sb_peer_refuse(member->peer, &error));
    replay_stored(member->world, member->peer);
    assert_ok(sb_peer_resume(member->peer, &error));
    all.restarts++;
}

static void deliver(member *to) {
    if (to->down.taken == to->down.sent)
        return;
    message_kind kind = to->down.kinds[to->down.taken++];
    if (kind == EVENT) {
        sb_event event = take_event(&to->down);
        assert_ok(sb_peer_receive(to->peer, &event, &error));
    } else if (kind == CONFIRMED) {
        assert_ok(sb_peer_confirm(to->peer, &error));
    } else if (sb_peer_refuse(to->peer, NULL) == SB_ERROR_HISTORY) {
        restart(to);
    }
}

static sb_world *ended_level(sb_world_def def) {
    sb_world *world = histories_level(def);
    sb_end_level(world);
    return world;
}

static void start_party(void) {
    sb_world_def def = histories_def();
    def.gl_loader = NULL;
    def.keep_history = false;
    all.server = ended_level(def);
    open_wire(&all.stored);
    sb_listen(all.server, store, NULL);
    for (uint32_t i = 0; i < PAINTERS; i++) {
        member *member = &all.painters[i];
        member->world = ended_level(histories_def());
        open_wire(&member->up);
        open_wire(&member->down);
        assert_ok(sb_peer_create(member->world, (const uint32_t[]){0, 7, 23}[i], send_event, &member->up, &member->peer,
                                 &error));
    }
}

static void end_party(const char *what) {
    for (int round = 0; round < 2 * MOST_MESSAGES; round++) {
        for (int i = 0; i < PAINTERS; i++)
            serve(&all.painters[i]), deliver(&all.painters[i]);
    }
    sb_world *replayed = ended_level(histories_def());
    replay_stored(replayed, NULL);
    histories_state wanted = histories_state_of(replayed);
    assert_int_equal(wanted.checksum, sb_world_get_info(all.server)->checksum);
    for (member *member = all.painters; member < all.painters + PAINTERS; member++) {
        assert_int_equal(sb_peer_waiting(member->peer), 0);
        sb_peer_destroy(member->peer);
        histories_assert_same(histories_state_of(member->world), wanted, what);
        sb_world_destroy(member->world);
    }
    sb_world_destroy(replayed);
    sb_world_destroy(all.server);
}

// Most steps are ones that a peer predicts, so that many are on their way at once.
static histories_step pick_step(uint64_t *stream) {
    static const histories_step common[] = {STEP_SPRAY,  STEP_SPRAY, STEP_SPRAY, STEP_SPRAY,
                                            STEP_STROKE, STEP_UNDO,  STEP_REDO,  STEP_MOVE};
    if (hash_random(stream, 0, 1) < 0.7f)
        return common[(size_t)hash_random(stream, 0, 1000) % COUNT_OF(common)];
    histories_step step = histories_pick_step(stream);
    return step == STEP_SPAWN || step == STEP_COPY || step == STEP_REMOVE_MESH || step == STEP_IMAGE ? STEP_SPRAY
                                                                                                     : step;
}

static void any_order_ends_as_the_servers(void **state) {
    for (uint64_t seed = first_seed; seed < first_seed + seed_count; seed++) {
        uint64_t stream = hash_mix(seed, 5);
        start_party();
        props_set_undo_budget(all.painters[0].world, seed % 2 ? 0 : 1 << 30);
        for (int i = 0; i < 900; i++) {
            member *member = &all.painters[(int)hash_random(&stream, 0, PAINTERS - 0.01f)];
            float dice = hash_random(&stream, 0, 1);
            if (dice < 0.17f)
                histories_take_step(member->world, pick_step(&stream), &stream);
            else if (dice < 0.35f)
                serve(member);
            else if (dice < 0.85f)
                deliver(member);
            else
                assert_ok(sb_update_for(member->world, dice < 0.89f ? 0 : INFINITY, &error));
        }
        for (int i = 0; i < PAINTERS; i++)
            assert_ok(sb_flush_poses(all.painters[i].world, &error));
        char what[40];
        snprintf(what, sizeof what, "seed %llu", (unsigned long long)seed);
        end_party(what);
    }
}

static sb_paint wall_paint(const member *member) {
    return props_look(member->world, (sb_vec3){-0.6f, 0.6f, 1}, (sb_vec3){-0.6f, 0.6f, 0});
}

static void own_paint_shows_at_once_and_then_takes_its_place(void **state) {
    start_party();
    member *first = &all.painters[0], *second = &all.painters[1];
    props_apply(first->world, props_ray((sb_vec3){-0.6f, 0.6f, 1}, (sb_vec3){-0.6f, 0.6f, 0}, 0xff0000, 5, 20));
    props_apply(second->world, props_ray((sb_vec3){-0.6f, 0.6f, 1}, (sb_vec3){-0.6f, 0.6f, 0}, 0x0000ff, 5, 20));
    assert_int_equal(wall_paint(first).color, 0xff0000);
    assert_int_equal(wall_paint(second).color, 0x0000ff);
    serve(second);
    deliver(first);
    assert_int_equal(wall_paint(first).color, 0xff0000);

    // The door comes between before the server has the red ray.
    assert_ok(sb_move(second->world, sb_object_find(second->world, "door"), props_at(-0.6f, 0.6f, 0.3f), &error));
    serve(second);
    deliver(first);
    assert_int_equal(wall_paint(first).color, 0xff0000);
    assert_int_equal(props_look(first->world, (sb_vec3){-0.6f, 0.6f, 0.1f}, (sb_vec3){-0.6f, 0.6f, 0}).color, 0x0000ff);
    end_party("two rays");
}

static void a_refused_ray_is_taken_back(void **state) {
    start_party();
    member *first = &all.painters[0], *second = &all.painters[1];
    sb_event removal = sb_make_event(SB_OP_REMOVE),
             ray = props_ray((sb_vec3){-0.6f, 0.6f, 1}, (sb_vec3){-0.6f, 0.6f, 0}, 0xff0000, 5, 20);
    removal.name = ray.ignore_name = "door";
    props_apply(second->world, removal);
    props_apply(first->world, ray);
    assert_true(wall_paint(first).cover > 0.9f);
    all.restarts = 0;
    serve(second), serve(first), deliver(first), deliver(first);
    assert_int_equal(all.restarts, 1);
    assert_true(wall_paint(first).cover == 0);
    assert_refused(sb_object_remove(first->world, sb_object_find(first->world, "wall"), &error), SB_ERROR_ARGUMENT,
                   "by events alone");
    assert_refused(sb_peer_confirm(first->peer, &error), SB_ERROR_ARGUMENT, "no event waits");
    end_party("a refusal");
}

static void send_and_compare(void *user, const sb_event *event) {
    uint8_t bytes[2][200];
    size_t sizes[2];
    send_event(user, event);
    sb_event arrived = take_event(user);
    assert_ok(sb_event_encode(event, bytes[0], sizeof bytes[0], &sizes[0], &error));
    assert_ok(sb_event_encode(&arrived, bytes[1], sizeof bytes[1], &sizes[1], &error));
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(bytes[0], bytes[1], sizes[0]);
}

// The hand draws a loop at 2 m/s for three seconds, at any scale, and with a change of colour.
static void a_cans_rays_take_few_bytes(void **state) {
    for (int i = 0; i < 3; i++) {
        float scale = (const float[]){1, 0.003f, 700}[i];
        sb_world *world = props_world(64);
        sb_can *can;
        props_wall(world, 4 * scale);
        sb_object holder =
            i ? props_place(world, props_sheet(world, 3 * scale, 3 * scale, 1), "holder", props_at(0, 0, 0.1f * scale))
              : (sb_object){0};
        open_wire(&all.stored);
        assert_ok(sb_can_create(world, &can, &error));
        sb_can_listen(can, send_and_compare, &all.stored);
        for (int frame = 0; frame <= 180; frame++) {
            sb_grip grip = sb_make_grip();
            float turn = (float)frame / 30;
            grip.time = 1000 + frame / 60.0;
            grip.nozzle = (sb_vec3){scale * cosf(turn), scale * sinf(turn), scale * (0.25f + 0.05f * sinf(3 * turn))};
            grip.aim.x = 0.2f * sinf(turn);
            grip.cap = SB_CAP_SKINNY, grip.pressure = 1, grip.scale = scale, grip.author = 5;
            grip.ignore = holder;
            grip.color = frame < 90 ? 0xff0000 : 0x00ff00;
            assert_ok(sb_can_update(can, &grip, &error));
        }
        assert_int_equal(sb_world_get_info(world)->rays, 0);
        assert_true(all.stored.sent > 1500);
        assert_between((double)all.stored.written / (double)all.stored.sent, 2, 6);
        sb_can_destroy(can);
        sb_world_destroy(world);
    }
}

static void damaged_bytes_are_refused_or_give_good_events(void **state) {
    sb_world *world = props_world(64);
    const sb_event first = props_ray((sb_vec3){0.5f, 0.25f, 1}, (sb_vec3){0}, 0xff0000, 5, 1);
    uint64_t stream = 1;
    int refused = 0;
    for (int i = 0; i < 20000; i++) {
        sb_event event = first;
        if (i % 7 == 0) {
            open_wire(&all.stored);
            send_and_compare(&all.stored, &first);
        }
        uint8_t bytes[40];
        for (size_t k = 0; k < sizeof bytes; k++)
            bytes[k] = (uint8_t)(hash_random(&stream, 0, 1) < 0.3f ? 0 : hash_random(&stream, 0, 255.9f));
        bytes[0] |= i % 2 ? 0xc0 : 0;
        size_t size = (size_t)i % sizeof bytes, used = 0;
        if (sb_codec_decode(all.stored.decoder, bytes, size, &event, &used, NULL) != SB_OK)
            refused++;
        else
            assert_true(used <= size && sb_apply(world, &event, NULL) == SB_OK);
    }
    assert_between(refused, 1000, 19900);
    sb_world_destroy(world);
}

static int close_wires(void **state) {
    for (int i = 0; i <= 2 * PAINTERS; i++) {
        wire *wire = i == 2 * PAINTERS ? &all.stored : i % 2 ? &all.painters[i / 2].up : &all.painters[i / 2].down;
        sb_codec_destroy(wire->encoder);
        sb_codec_destroy(wire->decoder);
    }
    return 0;
}

int main(int count, char **arguments) {
    seed_count = count > 1 ? strtoull(arguments[1], NULL, 10) : seed_count;
    first_seed = count > 2 ? strtoull(arguments[2], NULL, 10) : 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_order_ends_as_the_servers),
                                       cmocka_unit_test(own_paint_shows_at_once_and_then_takes_its_place),
                                       cmocka_unit_test(a_refused_ray_is_taken_back),
                                       cmocka_unit_test(a_cans_rays_take_few_bytes),
                                       cmocka_unit_test(damaged_bytes_are_refused_or_give_good_events)};
    return cmocka_run_group_tests(tests, NULL, close_wires);
}
