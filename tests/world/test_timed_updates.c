// sb_update_for may stop anywhere inside a ray, and whatever happens before it goes on changes no paint.
#include "world/strip.h"

enum { SIZE = 128, CARDS = 20 };

// A dense wall, cards in front of it, and in front of those a strip that bends.
static sb_world *make_scene(void) {
    sb_world *world = props_world(SIZE);
    props_place(world, props_sheet(world, 3, 3, 70), "wall", props_at(0, 0, 0));
    sb_object strip = props_place(world, strip_add(world, STRIP_CLOTH), "strip", props_at(0, 0, 0.6f));
    sb_mesh card = props_sheet(world, 0.3f, 0.3f, 1);
    for (int i = 0; i < CARDS; i++)
        props_place(world, card, "", props_at(sinf((float)i), cosf(1.7f * (float)i), 0.02f * (float)(i + 1)));
    strip_fold(world, strip, STRIP_CLOTH, 1);
    return world;
}

static void spray_widely(sb_world *world, sb_color color) {
    props_apply(world, sb_make_event(SB_OP_STROKE));
    props_apply(world, props_ray((sb_vec3){0.1f, 0.2f, 2.5f}, (sb_vec3){0}, color, 35, 2));
}

// The strip is asked for in another bend between any two updates.
static int update_in_steps(sb_world *world, int most) {
    int updates = 0;
    for (; updates < most && sb_world_get_info(world)->unbaked > 0; updates++) {
        assert_ok(sb_update_for(world, 0, &error));
        strip_fold(world, sb_object_at(world, 1), STRIP_CLOTH, 0.1f * (float)(updates % 5));
        assert_non_null(sb_object_get_bent_geometry(world, sb_object_at(world, 1)));
    }
    strip_fold(world, sb_object_at(world, 1), STRIP_CLOTH, 1);
    return updates;
}

static void a_ray_in_steps_gives_the_same_bytes(void **state) {
    sb_world *whole = make_scene(), *stepped = make_scene();
    spray_widely(whole, 0xff0000);
    spray_widely(stepped, 0xff0000);
    // The cull alone takes more than one update, so no page has been touched yet.
    update_in_steps(stepped, 1);
    assert_int_equal(sb_world_get_info(stepped)->paint_bytes, 0);
    assert_between(update_in_steps(stepped, INT32_MAX), 10, 1000);
    assert_between(props_look(whole, (sb_vec3){0.1f, 0.2f, 2.5f}, (sb_vec3){0.2f, 0, 1}).cover, 0.8, 1);
    assert_int_equal(props_hash(stepped), props_hash(whole));
    sb_world_destroy(whole);
    sb_world_destroy(stepped);
}

static void a_ray_that_is_undone_halfway_leaves_no_trace(void **state) {
    sb_world *world = make_scene();
    spray_widely(world, 0xff0000);
    uint64_t wanted = props_hash(world);
    for (int updates = 1; updates < 16; updates += 2) {
        sb_reset(world);
        props_apply(world, props_ray((sb_vec3){-0.4f, 0, 2}, (sb_vec3){0}, 0x0000ff, 45, 2));
        update_in_steps(world, updates);
        props_apply(world, sb_make_event(SB_OP_UNDO));
        spray_widely(world, 0xff0000);
        assert_int_equal(props_hash(world), wanted);
    }
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_in_steps_gives_the_same_bytes),
        cmocka_unit_test(a_ray_that_is_undone_halfway_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
