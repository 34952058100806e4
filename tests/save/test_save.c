// A loaded world is the saved one, and goes on as that would have. A save that is refused changes nothing.
#include "save/saves.h"

#include "api/world.h"
#include "formats/save.h"

#include <libdeflate.h>

static const sb_vec3 nozzle = {0, 0, 1}, middle = {0, 0, 0};

static sb_world *wall_world(bool keep_history, int size) {
    sb_world_def def = testing_world_def();
    def.texture_size = size;
    def.keep_history = keep_history;
    sb_world *world = props_world_from(def);
    props_wall(world, 2);
    return world;
}

static void a_removed_shield_leaves_the_wall_bare(void **state) {
    for (int way = 0; way < 8; way++) {
        bool kept = way & 1, history = way & 2, in_level = way & 4;
        sb_world *worlds[2] = {wall_world(kept, 128), wall_world(kept, 128)};
        if (!in_level)
            saves_apply(worlds[0], SB_OP_STROKE, 0);
        for (int i = 0; i <= in_level; i++)
            props_place(worlds[i], props_sheet(worlds[i], 0.5f, 0.5f, 1), "shield", props_at(0, 0, 0.5f));
        props_apply(worlds[0], props_ray(nozzle, middle, 0xff0000, 40, 8));
        assert_ok(sb_object_remove(worlds[0], sb_object_find(worlds[0], "shield"), &error));
        const char *path = testing_path("shield.save");
        assert_ok(sb_save_to_file(worlds[0], history, path, &error));
        assert_ok(sb_load_from_file(worlds[1], path, &error));
        sb_event undo = sb_make_event(SB_OP_UNDO);
        assert_int_equal(sb_apply(worlds[1], &undo, NULL), kept && history ? SB_OK : SB_ERROR_HISTORY);
        assert_int_equal(saves_hash(worlds[1]) != saves_hash(worlds[0]), kept && history);
        saves_apply(worlds[1], SB_OP_REDO, 0);
        assert_int_equal(saves_hash(worlds[1]), saves_hash(worlds[0]));
        assert_true(props_look(worlds[1], nozzle, middle).cover == 0);
        assert_true(props_look(worlds[1], nozzle, (sb_vec3){0.58f, 0, 0}).cover > 0.2f);
        sb_reset(worlds[1]);
        assert_int_equal(sb_object_find(worlds[1], "shield").id != 0, in_level);
        sb_world_destroy(worlds[0]);
        sb_world_destroy(worlds[1]);
    }
}

static void assert_same(sb_world *a, sb_world *b) {
    assert_int_equal(saves_hash(a), saves_hash(b));
    assert_int_equal(sb_world_get_info(a)->rays, sb_world_get_info(b)->rays);
}

// Author 8 has a stencil up, and the spray goes past the bent flag.
static void spray_more(sb_world *world) {
    sb_event ray = props_ray((sb_vec3){0, -1, 3}, (sb_vec3){0, -1, 0}, 0x804020, 40, 1);
    ray.author = 8;
    props_apply(world, ray);
    ray.author = 7;
    props_apply(world, ray);
}

static void history_goes_on_after_loading(void **state) {
    sb_world *first = saves_painting(true), *second = saves_painting(true);
    spray_more(second);
    sb_object wall = sb_object_find(second, "wall"), flag = sb_object_find(second, "flag");
    saves_copy(first, true, second);
    saves_copy(second, true, second);
    assert_non_null(sb_object_get_info(second, wall));
    assert_null(sb_object_get_info(second, flag));
    assert_same(first, second);
    const uint32_t authors[] = {8, 7, 0, 9, 8, 7, 0};
    for (int step = 0; step < 21; step++) {
        for (int i = 0; i < 2; i++) {
            saves_apply(i ? second : first, step / 7 == 1 ? SB_OP_REDO : SB_OP_UNDO, authors[step % 7]);
            if (step == 15)
                spray_more(i ? second : first);
        }
        if (step % 3 == 0)
            saves_copy(second, true, second);
        assert_same(first, second);
    }
    sb_world_destroy(first);
    sb_world_destroy(second);
}

static void painting_goes_on_without_history(void **state) {
    for (int way = 0; way < 4; way++) {
        sb_world *source = saves_painting(true), *first = saves_level(way & 1), *second = saves_level(way & 2);
        saves_copy(source, true, first);
        sb_world_destroy(source);
        saves_copy(first, way != 3, second);
        assert_int_equal(sb_author_get_info(second, 7).undos, 0);
        assert_same(first, second);
        uint64_t loaded = saves_hash(second);
        for (uint32_t author = 7; author <= 8; author++) {
            saves_apply(first, SB_OP_STROKE, author);
            saves_apply(second, SB_OP_STROKE, author);
        }
        spray_more(first);
        spray_more(second);
        assert_same(first, second);
        assert_int_not_equal(saves_hash(second), loaded);
        if (way & 2) {
            saves_copy(second, true, second);
            saves_apply(second, SB_OP_UNDO, 7);
            saves_apply(second, SB_OP_UNDO, 8);
            assert_int_equal(saves_hash(second), loaded);
        }
        sb_world_destroy(first);
        sb_world_destroy(second);
    }
}

static void loading_bakes_no_ray(void **state) {
    sb_world *first = wall_world(true, 64), *second = wall_world(true, 64);
    for (int i = 0; i < 300; i++)
        props_apply(first, props_ray(nozzle, middle, 0xff0000, 10, 0.01f));
    saves_copy(first, true, second);
    assert_int_equal(sb_world_get_info(second)->unbaked, 0);
    assert_int_equal(second->baker->poses.changes, 0);
    assert_same(first, second);
    sb_world_destroy(first);
    sb_world_destroy(second);
}

static void mend_checksum(save *made) {
    uint32_t checksum = libdeflate_crc32(0, made->bytes, made->size - 4);
    memcpy(made->bytes + made->size - 4, &checksum, 4);
}

static void assert_saves_as(sb_world *world, save wanted) {
    save now = saves_make(world, true);
    assert_int_equal(now.size, wanted.size);
    assert_memory_equal(now.bytes, wanted.bytes, now.size);
    sb_save_free(now.bytes);
}

// With the last checksum mended, the damage is found only when the reader comes to it, or at the first page's checksum.
static void damage_changes_nothing(void **state) {
    sb_world *world = saves_painting(true);
    save made = saves_make(world, true);
    spray_more(world);
    save before = saves_make(world, true);
    uint64_t triangles = world->painting.scene.triangle_count, hash = saves_hash(world);
    for (size_t at = 0; at < made.size - 4; at += at < 5000 ? 3 : 41) {
        assert_int_equal(sb_load_from_memory(world, made.bytes, at, NULL), SB_ERROR_FORMAT);
        made.bytes[at] ^= (uint8_t)(1 << at % 8);
        assert_int_equal(sb_load_from_memory(world, made.bytes, made.size, NULL), SB_ERROR_FORMAT);
        mend_checksum(&made);
        assert_int_not_equal(sb_load_from_memory(world, made.bytes, made.size, NULL), SB_OK);
        made.bytes[at] ^= (uint8_t)(1 << at % 8);
        mend_checksum(&made);
    }
    assert_saves_as(world, before);
    assert_int_equal(world->painting.scene.triangle_count, triangles);
    assert_int_equal(saves_hash(world), hash);
    assert_true(world->painting.scene.meshes.count < 10 && world->painting.scene.shapes.count < 10);
    made.bytes[sizeof SAVE_MAGIC] = SB_SAVE_VERSION + 1;
    mend_checksum(&made);
    assert_refused(sb_load_from_memory(world, made.bytes, made.size, &error), SB_ERROR_VERSION, "version 3");
    assert_refused(sb_load_from_file(world, testing_write("notes.txt", "hello", 5), &error), SB_ERROR_FORMAT,
                   "notes.txt: it is not a Spraybake save");
    assert_refused(sb_load_from_file(world, testing_path("none"), &error), SB_ERROR_NOT_FOUND, "none");
    sb_save_free(made.bytes);
    sb_save_free(before.bytes);
    sb_world_destroy(world);
}

static void assert_not_loaded(sb_world *world, save made, sb_result code, const char *words) {
    assert_refused(sb_load_from_memory(world, made.bytes, made.size, &error), code, words);
    sb_world_destroy(world);
}

static void another_level_is_refused_with_the_reason(void **state) {
    sb_world *world = wall_world(true, 128);
    sb_end_level(world);
    props_apply(world, props_ray(nozzle, middle, 0xff0000, 40, 8));
    save made = saves_make(world, false);
    sb_world_destroy(world);
    assert_not_loaded(props_world(128), made, SB_ERROR_ARGUMENT, "the level has no object named \"wall\"");
    props_wall(world = props_world(128), 3);
    assert_not_loaded(world, made, SB_ERROR_ARGUMENT, "wall has another shape");
    world = wall_world(true, 128);
    props_place(world, props_box(world, 1), "crate", props_at(0, 0, 0));
    assert_not_loaded(world, made, SB_ERROR_ARGUMENT, "it has no object named \"crate\"");
    sb_save_free(made.bytes);
}

// The box is filled and removed before any ray comes near, so it is freed while its fill is still in the history.
static void paint_on_a_freed_object_stays_off_others(void **state) {
    sb_world *world = wall_world(true, 64);
    saves_apply(world, SB_OP_STROKE, 0);
    sb_event fill = sb_make_event(SB_OP_FILL);
    fill.object = props_place(world, props_box(world, 1), "box", props_at(5, 0, 0));
    props_apply(world, fill);
    assert_ok(sb_object_remove(world, fill.object, &error));
    for (int i = 0; i < 2; i++)
        saves_copy(world, true, world);
    saves_apply(world, SB_OP_UNDO, 0);
    saves_apply(world, SB_OP_REDO, 0);
    assert_int_equal(sb_world_get_info(world)->undos, 1);
    assert_true(props_look(world, nozzle, middle).cover == 0);
    sb_world_destroy(world);
}

static void loading_again_and_again_takes_no_more_room(void **state) {
    sb_world *world = saves_painting(true);
    for (int i = 0; i < 20; i++)
        saves_copy(world, true, world);
    assert_true(sb_object_count(world) <= 10 && world->painting.scene.meshes.count <= 8 &&
                world->painting.scene.shapes.count <= 10);
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_removed_shield_leaves_the_wall_bare),
                                       cmocka_unit_test(history_goes_on_after_loading),
                                       cmocka_unit_test(painting_goes_on_without_history),
                                       cmocka_unit_test(loading_bakes_no_ray),
                                       cmocka_unit_test(damage_changes_nothing),
                                       cmocka_unit_test(another_level_is_refused_with_the_reason),
                                       cmocka_unit_test(paint_on_a_freed_object_stays_off_others),
                                       cmocka_unit_test(loading_again_and_again_takes_no_more_room)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
