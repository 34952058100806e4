// A host that writes down each change that it hears has the same texels as the canvas, whatever happens to the paint.
#include "support/props.h"

enum { SIDE = 200, OBJECTS = 2 }; // the last pages are cut short

typedef struct host {
    sb_world *world;
    sb_readback *readback;
    int heard, bare;
    uint16_t paint[OBJECTS][SIDE][SIDE][4], metal[OBJECTS][SIDE][SIDE];
} host;

static void hear(void *user, const sb_page_change *change) {
    host *host = user;
    uint32_t index = sb_object_get_info(host->world, change->object)->index;
    assert_true(index < OBJECTS && change->x + change->width <= SIDE && change->y + change->height <= SIDE);
    host->heard++;
    host->bare += !change->paint;
    for (int y = 0; y < change->height; y++)
        for (int x = 0, at = 4 * y * SB_PAGE_SIZE; x < change->width; x++, at += 4) {
            for (int c = 0; c < 4; c++)
                host->paint[index][change->y + y][change->x + x][c] = change->paint ? change->paint[at + c] : 0;
            host->metal[index][change->y + y][change->x + x] = change->finish ? change->finish[at + 1] : 0;
        }
}

static int start(void **state) {
    host *made = *state = calloc(1, sizeof *made);
    made->world = props_world(SIDE);
    props_wall(made->world, 2);
    props_place(made->world, props_sheet(made->world, 2, 2, 1), "other", props_at(5, 0, 0));
    assert_ok(sb_readback_create(made->world, hear, made, &made->readback, &error));
    return 0;
}

static int end(void **state) {
    host *host = *state;
    sb_readback_destroy(host->readback);
    sb_world_destroy(host->world);
    free(host);
    return 0;
}

static void stroke(host *host, float x, float angle, sb_finish finish, uint32_t layer) {
    props_apply(host->world, sb_make_event(SB_OP_STROKE));
    sb_event ray = props_ray((sb_vec3){x, 0, 1}, (sb_vec3){x, 0, 0}, layer ? 0x2040ff : 0xe02010, angle, 4);
    ray.finish = finish;
    ray.layer = layer;
    props_apply(host->world, ray);
}

static void assert_same(host *host) {
    for (uint32_t i = 0; i < OBJECTS; i++) {
        props_canvas canvas = props_read(host->world, sb_object_at(host->world, i));
        assert_true(memcmp(canvas.texels, host->paint[i], sizeof host->paint[i]) == 0);
        free(canvas.texels);
    }
}

// Returns how many changes it took.
static int catch_up(host *host) {
    host->heard = host->bare = 0;
    assert_ok(sb_readback_update(host->readback, true, &error));
    assert_same(host);
    return host->heard;
}

static void a_frame(host *host) {
    assert_ok(sb_update(host->world, &error));
    assert_ok(sb_readback_update(host->readback, false, &error));
    testing_gl()->Finish();
}

static void only_changed_pages_are_told(void **state) {
    host *host = *state;
    assert_int_equal(catch_up(host), 0);
    stroke(host, 0, 55, SB_FINISH_MATTE, 0);
    assert_int_equal(catch_up(host), 16);
    assert_int_equal(catch_up(host), 0);
    stroke(host, 0, 3, SB_FINISH_CHROME, 0);
    assert_int_equal(catch_up(host), 1);
    assert_true(host->metal[0][SIDE / 2][SIDE / 2] > 60000);
    props_apply(host->world, sb_make_event(SB_OP_UNDO));
    catch_up(host);
    assert_int_equal(host->metal[0][SIDE / 2][SIDE / 2], 0);
    props_apply(host->world, sb_make_event(SB_OP_UNDO));
    catch_up(host);
    assert_true(host->bare > 0 && host->bare == host->heard);
}

static void layers_and_resets_replace_the_canvas(void **state) {
    host *host = *state;
    stroke(host, -0.5f, 20, SB_FINISH_MATTE, 0);
    catch_up(host);
    sb_event hide = sb_make_event(SB_OP_LAYER);
    hide.visible = SB_OFF;
    props_apply(host->world, hide);
    stroke(host, 0.5f, 20, SB_FINISH_MATTE, 3);
    catch_up(host);
    assert_int_equal(host->paint[0][SIDE / 2][SIDE / 4][3], 0);
    assert_true(host->paint[0][SIDE / 2][3 * SIDE / 4][3] > 60000);
    sb_reset(host->world);
    stroke(host, 5, 20, SB_FINISH_GLOSS, 0);
    catch_up(host);
    assert_int_equal(host->paint[0][SIDE / 2][3 * SIDE / 4][3], 0);
}

static void without_waiting_it_lags_by_a_frame(void **state) {
    host *host = *state;
    stroke(host, 0, 20, SB_FINISH_MATTE, 0);
    a_frame(host);
    assert_int_equal(host->heard, 0);
    a_frame(host);
    assert_same(host);

    // Pages that are on their way when their object goes are dropped, and it comes back bare.
    stroke(host, 0.5f, 20, SB_FINISH_MATTE, 0);
    a_frame(host);
    assert_ok(sb_object_remove(host->world, sb_object_at(host->world, 0), &error));
    host->heard = 0;
    a_frame(host);
    assert_int_equal(host->heard, 0);
    sb_reset(host->world);
    assert_int_equal(catch_up(host), 1);
}

static void add_up(void *user, const sb_page_change *change) {
    *(int *)user += change->paint && change->paint[3] == UINT16_MAX ? change->width * change->height : 0;
}

static void a_late_readback_hears_all_of_a_large_canvas_once(void **state) {
    sb_world *world = props_world(1100);
    sb_event fill = sb_make_event(SB_OP_FILL);
    fill.object = props_wall(world, 2);
    props_apply(world, fill);
    assert_ok(sb_update(world, &error));
    int texels = 0;
    sb_readback *readback;
    assert_ok(sb_readback_create(world, add_up, &texels, &readback, &error));
    assert_ok(sb_readback_update(readback, true, &error));
    assert_int_equal(texels, 1100 * 1100);
    sb_readback_destroy(readback);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_changed_pages_are_told, start, end),
        cmocka_unit_test_setup_teardown(layers_and_resets_replace_the_canvas, start, end),
        cmocka_unit_test_setup_teardown(without_waiting_it_lags_by_a_frame, start, end),
        cmocka_unit_test(a_late_readback_hears_all_of_a_large_canvas_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
