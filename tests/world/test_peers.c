// Two worlds that exchange events and saves agree, or say that they cannot.
#include "save/saves.h"
#include "world/strip.h"

static const sb_vec3 nozzle = {0, 0, 1}, middle = {0, 0, 0};

// A listener that passes each event to another world as bytes.
static void relay(void *user, const sb_event *event) {
    static uint8_t bytes[1 << 16];
    size_t size;
    sb_event arrived;
    assert_ok(sb_event_encode(event, bytes, sizeof bytes, &size, &error));
    assert_ok(sb_event_decode(bytes, size, &arrived, NULL, &error));
    props_apply(user, arrived);
}

static sb_world *wall_world(void) {
    sb_world *world = props_world(64);
    props_wall(world, 2);
    return world;
}

static uint64_t checksum_of(const sb_world *world) {
    return sb_world_get_info(world)->checksum;
}

static void assert_agree(sb_world *first, sb_world *second) {
    assert_int_equal(checksum_of(first), checksum_of(second));
    assert_int_equal(props_hash(first), props_hash(second));
    sb_world_destroy(first);
    sb_world_destroy(second);
}

static void the_level_ends_at_the_first_ray_or_when_the_host_says(void **state) {
    sb_world *world = props_world(64);
    sb_object door = props_place(world, props_box(world, 1), "door", props_at(3, 0, 0));
    assert_ok(sb_move(world, door, props_at(4, 0, 0), &error));
    sb_object wall = props_wall(world, 2);
    props_apply(world, props_ray(nozzle, middle, 0xff0000, 10, 1));
    sb_object spawned = props_place(world, props_box(world, 0.5f), "spawned", props_at(0, 3, 0));
    assert_false(sb_object_get_info(world, spawned)->in_level);
    sb_reset(world);
    assert_true(sb_object_get_info(world, wall)->in_level && sb_object_get_info(world, door)->pose.position.x == 3);
    assert_null(sb_object_get_info(world, spawned));

    sb_end_level(world);
    for (int i = 0; i < 2; i++) {
        spawned = props_place(world, props_box(world, 0.5f), "spawned", props_at(0, 3, 0));
        assert_ok(sb_object_remove(world, door, &error));
        sb_reset(world);
        assert_true(!sb_object_get_info(world, spawned) && sb_object_get_info(world, door));
    }
    sb_world_destroy(world);
}

static void a_late_joiner_gets_what_was_added_before_the_first_ray(void **state) {
    sb_world *server = wall_world(), *joiner = wall_world();
    sb_mesh box = props_box(server, 0.3f);
    props_place(server, box, "early", props_at(0, 0, 0.3f));
    props_apply(server, props_ray(nozzle, middle, 0xff0000, 30, 3));
    saves_copy(server, false, joiner);
    assert_int_equal(props_look(joiner, nozzle, middle).color, 0xff0000);
    sb_listen(server, relay, joiner);
    props_place(server, box, "late", props_at(0.3f, 0, 0.5f));
    props_apply(server, props_ray(nozzle, middle, 0x00ff00, 40, 1));
    assert_agree(server, joiner);
}

static void a_stroke_that_a_world_never_had_cannot_be_switched(void **state) {
    sb_world *server = wall_world(), *joiner = wall_world();
    sb_event ray = props_ray(nozzle, middle, 0xff0000, 30, 1), undo = sb_make_event(SB_OP_UNDO),
             redo = sb_make_event(SB_OP_REDO);
    for (ray.author = 1; ray.author <= 2; ray.author++)
        props_apply(server, ray);
    saves_apply(server, SB_OP_UNDO, 2);
    saves_copy(server, false, joiner);
    uint64_t before = checksum_of(joiner);
    undo.author = 1, redo.author = 2;
    assert_refused(sb_apply(joiner, &undo, &error), SB_ERROR_HISTORY, "author 1 would undo");
    assert_refused(sb_apply(joiner, &redo, &error), SB_ERROR_HISTORY, "author 2 would redo");
    assert_int_equal(checksum_of(joiner), before);

    // Author 1's stroke was open in the save, so the joiner has only its end.
    sb_listen(server, relay, joiner);
    ray.author = 1;
    props_apply(server, ray);
    assert_refused(sb_apply(joiner, &undo, &error), SB_ERROR_HISTORY, "author 1");
    saves_apply(server, SB_OP_UNDO, 2);
    saves_apply(server, SB_OP_STROKE, 1);
    props_apply(server, ray);
    saves_apply(server, SB_OP_UNDO, 1);
    assert_agree(server, joiner);
}

static void rays_meet_the_pose_that_came_with_them(void **state) {
    sb_world *server = props_world(64), *client = props_world(64), *joiner = props_world(64);
    sb_object strips[2];
    for (int i = 0; i < 2; i++)
        strips[i] =
            props_place(i ? client : server, strip_add(i ? client : server, STRIP_SKINNED), "strip", props_at(0, 0, 0));
    sb_listen(server, relay, client);
    strip_fold(server, strips[0], STRIP_SKINNED, 0.3f);
    for (int i = 0; i < 3; i++) {
        props_apply(server, props_ray((sb_vec3){0.2f * (float)i, 0.3f, 1.5f}, middle, 0x0000ff << 8 * i, 30, 1));
        strip_fold(client, strips[1], STRIP_SKINNED, 0.9f - 0.1f * (float)i);
    }
    saves_copy(client, false, joiner);
    sb_listen(server, relay, joiner);
    sb_listen(joiner, relay, client);
    props_apply(server, props_ray(nozzle, middle, 0xffffff, 30, 0.5f));
    assert_int_equal(props_hash(client), props_hash(server));
    assert_agree(server, joiner);
    sb_world_destroy(client);
}

typedef struct outbox {
    uint8_t bytes[1 << 14];
    size_t size;
} outbox;

static void post(void *user, const sb_event *event) {
    outbox *box = user;
    size_t size;
    assert_ok(sb_event_encode(event, box->bytes + box->size, sizeof box->bytes - box->size, &size, &error));
    box->size += size;
}

static void two_peers_add_meshes_at_once(void **state) {
    sb_world *peers[] = {wall_world(), wall_world()};
    static outbox boxes[2];
    for (int i = 0; i < 2; i++) {
        sb_end_level(peers[i]);
        sb_listen(peers[i], post, &boxes[i]);
        props_place(peers[i], props_box(peers[i], 1 + (float)i), i ? "large" : "small",
                    props_at(4 + 4 * (float)i, 0, 0));
        sb_listen(peers[i], NULL, NULL);
    }
    assert_int_not_equal(checksum_of(peers[0]), checksum_of(peers[1]));
    for (int i = 0; i < 2; i++) {
        sb_event event;
        for (size_t at = 0, used; at < boxes[!i].size; at += used) {
            assert_ok(sb_event_decode(boxes[!i].bytes + at, boxes[!i].size - at, &event, &used, &error));
            props_apply(peers[i], event);
        }
        assert_near(sb_object_get_info(peers[i], sb_object_find(peers[i], "small"))->area, 6, 1e-4);
        assert_near(sb_object_get_info(peers[i], sb_object_find(peers[i], "large"))->area, 24, 1e-4);
    }
    assert_int_equal(checksum_of(peers[0]), checksum_of(peers[1]));
    sb_world_destroy(peers[0]);
    sb_world_destroy(peers[1]);
}

static void the_checksum_needs_no_gl_and_tells_any_difference(void **state) {
    sb_world_def def = sb_make_world_def(NULL);
    uint64_t sums[4];
    for (int i = 0; i < 4; i++) {
        sb_world *world = i ? props_world_from(def) : props_world(64);
        props_wall(world, i == 2 ? 2.001f : 2);
        props_apply(world, props_ray(nozzle, middle, i == 3 ? 0xff0001 : 0xff0000, 30, 1));
        sums[i] = checksum_of(world);
        sb_world_destroy(world);
    }
    assert_true(sums[1] == sums[0] && sums[2] != sums[0] && sums[3] != sums[0]);
}

static void a_removed_meshs_handle_stays_bad(void **state) {
    sb_world *world = wall_world();
    sb_mesh first = props_box(world, 1), twin = props_box(world, 1);
    assert_ok(sb_mesh_remove(world, first, &error));
    props_box(world, 1);
    assert_refused(sb_mesh_remove(world, first, &error), SB_ERROR_HANDLE, "mesh");
    props_place(world, twin, "box", props_at(0, 0, 0));
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_level_ends_at_the_first_ray_or_when_the_host_says),
        cmocka_unit_test(a_late_joiner_gets_what_was_added_before_the_first_ray),
        cmocka_unit_test(a_stroke_that_a_world_never_had_cannot_be_switched),
        cmocka_unit_test(rays_meet_the_pose_that_came_with_them),
        cmocka_unit_test(two_peers_add_meshes_at_once),
        cmocka_unit_test(the_checksum_needs_no_gl_and_tells_any_difference),
        cmocka_unit_test(a_removed_meshs_handle_stays_bad),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
