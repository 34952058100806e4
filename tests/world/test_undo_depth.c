// A world with a depth of undo paints as one without does, and its history stays short.
#include "save/saves.h"

#include "api/world.h"

enum { DEPTH = 3, RAYS_A_STROKE = 450 };

static sb_world *make_world(sb_world_def def, uint32_t depth) {
    def.texture_size = 128, def.undo_depth = depth;
    sb_world *world = props_world_from(def);
    props_wall(world, 2);
    props_add_picture(world);
    sb_end_level(world);
    return world;
}

// A shield comes and goes with each stroke, and there is a stencil in every third.
static void paint_stroke(sb_world *world, uint32_t number) {
    uint64_t stream = number;
    sb_event stencil = sb_make_event(SB_OP_STENCIL);
    stencil.author = number % 2, stencil.image = number % 3 == 0, stencil.width = stencil.height = 2,
    stencil.pose = props_at(0, 0, 0.2f);
    props_apply(world, stencil);
    sb_mesh sheet = props_sheet(world, 0.3f, 0.3f, 1);
    sb_object shield = props_place(world, sheet, "shield", props_at(hash_random(&stream, -0.5f, 0.5f), 0, 0.1f));
    saves_apply(world, SB_OP_STROKE, number % 2);
    for (int i = 0; i < RAYS_A_STROKE; i++) {
        float x = hash_random(&stream, -0.9f, number % 5 ? 0.9f : -0.2f), y = hash_random(&stream, -0.9f, 0.9f);
        sb_event ray = props_ray((sb_vec3){x, y, 0.5f}, (sb_vec3){x, y, 0}, sb_random_color(number), 6, 0.3f);
        ray.author = number % 2;
        props_apply(world, ray);
    }
    assert_ok(sb_object_remove(world, shield, &error));
    assert_ok(sb_mesh_remove(world, sheet, &error));
}

static void undo_is_exact_across_trimming_and_saving(void **state) {
    sb_world *worlds[] = {make_world(testing_world_def(), 0), make_world(testing_world_def(), DEPTH)};
    props_set_undo_budget(worlds[1], 0);
    for (uint32_t number = 0; number < 44; number++) {
        for (int i = 0; i < 2; i++) {
            paint_stroke(worlds[i], number);
            assert_ok(sb_update_for(worlds[i], number % 3 ? 0.002 : INFINITY, &error));
            for (int k = 0; k < DEPTH + 1 && number % 7 == 6; k++)
                saves_apply(worlds[i], k < DEPTH ? SB_OP_UNDO : SB_OP_REDO, 1);
        }
        if (number == 30)
            saves_copy(worlds[1], true, worlds[1]);
        if (number % 7 == 6)
            assert_int_equal(props_hash(worlds[1]), props_hash(worlds[0]));
    }
    for (int k = 0; k < DEPTH; k++)
        for (int i = 0; i < 2; i++)
            saves_apply(worlds[i], SB_OP_UNDO, 0);
    sb_event undo = sb_make_event(SB_OP_UNDO);
    assert_refused(sb_apply(worlds[1], &undo, &error), SB_ERROR_HISTORY, "author 0");
    assert_int_equal(props_hash(worlds[1]), props_hash(worlds[0]));
    assert_int_equal(sb_world_get_info(worlds[1])->checksum, sb_world_get_info(worlds[0])->checksum);
    assert_between(worlds[1]->painting.history.entries.count, 1, 2.5 * HISTORY_RUN);
    assert_between(sb_object_count(worlds[1]), 1, 30);
    assert_refused(sb_cache_save(worlds[1], testing_path("cache"), &error), SB_ERROR_ARGUMENT, "undo_depth");
    sb_world_destroy(worlds[0]);
    sb_world_destroy(worlds[1]);
}

// An author who painted once and left does not hold the history back for ever.
static void a_world_with_no_gl_lets_go_of_events(void **state) {
    for (int keep = 0; keep < 2; keep++) {
        sb_world_def def = sb_make_world_def(NULL);
        def.keep_history = keep;
        sb_world *world = make_world(def, DEPTH);
        sb_event ray = props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 5, 1);
        ray.author = 7;
        props_apply(world, ray);
        for (uint32_t number = 0; number < 1.2 * SB_MAX_UNDO_RAYS / RAYS_A_STROKE; number++)
            paint_stroke(world, number);
        const history *history = &world->painting.history;
        assert_between(history->entries.count + history->strokes.count + history->states.changes.count, 0,
                       keep * 3 * HISTORY_RUN);
        assert_between(world->painting.scene.present + world->painting.removed.count, 1, 30);
        assert_int_equal(sb_author_get_info(world, 7).undos, 0);
        assert_int_equal(sb_author_get_info(world, 1).undos, keep * DEPTH);
        sb_world_destroy(world);
    }
}

static void each_stroke_tells_its_first_event(void **state) {
    sb_world *world = make_world(testing_world_def(), 0);
    sb_event fill = sb_make_event(SB_OP_FILL), found;
    fill.name = "wall", fill.color = 0x123456, fill.layer = 2;
    props_apply(world, props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff0000, 5, 1));
    props_apply(world, fill);
    saves_apply(world, SB_OP_STROKE, 0);
    props_apply(world, fill);
    saves_apply(world, SB_OP_UNDO, 0);
    assert_true(sb_stroke_get_event(world, 0, 0, &found) && found.op == SB_OP_SPRAY && found.color == 0xff0000);
    assert_true(sb_stroke_get_event(world, 0, 1, &found) && found.op == SB_OP_FILL && found.layer == 2);
    assert_string_equal(found.name, "wall");
    assert_false(sb_stroke_get_event(world, 0, 2, &found) || sb_stroke_get_event(world, 1, 0, &found));
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(undo_is_exact_across_trimming_and_saving),
                                       cmocka_unit_test(a_world_with_no_gl_lets_go_of_events),
                                       cmocka_unit_test(each_stroke_tells_its_first_event)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
