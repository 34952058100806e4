// The budget of video memory holds whatever is painted, and changes no paint.
#include "support/props.h"

#include "api/world.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/png.h"

#include <signal.h>
#include <sys/resource.h>

enum { MEGABYTE = 1 << 20 };

static sb_world *wall_world(float side, int texels, uint64_t budget, uint64_t stored_budget) {
    sb_world_def def = testing_world_def();
    def.texture_size = texels, def.paint_budget = budget, def.stored_budget = stored_budget;
    sb_world *world = props_world_from(def);
    props_wall(world, side);
    return world;
}

static void spray(sb_world *world, float x, float y, float angle, sb_color color, sb_finish finish, float film) {
    sb_event ray = props_ray((sb_vec3){x, y, 1}, (sb_vec3){x, y, 0}, color, angle, film);
    ray.finish = finish;
    props_apply(world, sb_make_event(SB_OP_STROKE));
    props_apply(world, ray);
}

// Sixteen strokes that cover a wall of 4 m. One is glossy, and one lies in a second layer.
static void cover(sb_world *world, uint64_t budget) {
    for (uint32_t i = 0; i < 16; i++) {
        uint32_t row = i / 4;
        sb_vec3 at = {(float)(i % 4) - 1.5f, (float)row - 1.5f, 0};
        sb_event ray = props_ray((sb_vec3){at.x, at.y, 1}, at, sb_random_color(i % 5), 37, 9);
        ray.finish = i == 5 ? SB_FINISH_GLOSS : SB_FINISH_MATTE;
        ray.layer = i == 10;
        props_apply(world, sb_make_event(SB_OP_STROKE));
        props_apply(world, ray);
        assert_ok(sb_update(world, &error));
        assert_true(sb_world_get_info(world)->video_bytes <= budget);
    }
}

static uint64_t hash_save(sb_world *world) {
    void *save;
    size_t size;
    assert_ok(sb_save_to_memory(world, true, &save, &size, &error));
    uint64_t hash = hash_bytes(props_hash_paint(world, 0), save, size);
    sb_save_free(save);
    return hash;
}

static uint64_t hash_answers(sb_world *world) {
    float share;
    assert_ok(sb_coverage(world, sb_object_at(world, 0), sb_random_color(1), 0.1f, &share, &error));
    assert_between(share, 0.05, 0.4);
    sb_paint paint = props_look(world, (sb_vec3){-1.4f, -1.3f, 1}, (sb_vec3){-1.4f, -1.3f, 0});
    assert_between(paint.cover, 0.9, 1);
    return hash_bytes(hash_bytes(hash_save(world), &share, sizeof share), &paint, sizeof paint);
}

static void the_smallest_budget_gives_the_same_bytes_as_a_large_one(void **state) {
    uint64_t hashes[2][2];
    for (int small = 0; small < 2; small++) {
        uint64_t budget = small ? SB_MIN_PAINT_BUDGET : 2048ull * MEGABYTE;
        sb_world *world = wall_world(4, 2400, budget, small ? 2 * MEGABYTE : budget);
        const sb_world_info *info = sb_world_get_info(world);
        cover(world, budget);
        assert_int_equal(info->scratch_bytes > 0, small);
        assert_true(info->stored_bytes <= 2 * MEGABYTE && (small || info->paint_bytes > SB_MIN_PAINT_BUDGET));
        hashes[small][0] = hash_answers(world);
        for (int i = 0; i < 12; i++)
            props_apply(world, sb_make_event(i < 9 ? SB_OP_UNDO : SB_OP_REDO));
        hashes[small][1] = hash_answers(world);
        assert_true(info->video_bytes <= budget && hashes[small][0] != hashes[small][1]);
        sb_reset(world);
        assert_ok(sb_update(world, &error));
        assert_int_equal(info->stored_bytes + info->scratch_bytes + info->paint_bytes, 0);
        sb_world_destroy(world);
    }
    assert_memory_equal(hashes[0], hashes[1], sizeof hashes[0]);
}

static void one_ray_may_reach_more_pages_than_the_pool_holds(void **state) {
    uint64_t hashes[3];
    for (int small = 0; small < 3; small++) {
        sb_world *world = wall_world(2, 900, SB_MIN_PAINT_BUDGET, MEGABYTE);
        if (small)
            props_set_pool(world, 80 + (uint32_t)small);
        spray(world, 0, 0, 55, 0xe02010, SB_FINISH_CHROME, 2);
        spray(world, 0.2f, 0, 50, 0x2040e0, SB_FINISH_MATTE, 1);
        hashes[small] = hash_save(world);
        sb_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[2]);
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_full_disk_is_an_error_that_loses_nothing(void **state) {
    uint64_t hashes[2];
    struct rlimit old;
    getrlimit(RLIMIT_FSIZE, &old);
    signal(SIGXFSZ, SIG_IGN);
    for (int full = 0; full < 2; full++) {
        sb_world *world = wall_world(2, 900, SB_MIN_PAINT_BUDGET, 0);
        props_set_pool(world, 36);
        spray(world, 0, 0, 55, 0xe02010, SB_FINISH_MATTE, 2);
        assert_ok(sb_warm_up(world, &error));
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){full ? 200000 : old.rlim_cur, old.rlim_max});
        sb_error failure = {0};
        sb_result result = sb_update(world, &failure);
        setrlimit(RLIMIT_FSIZE, &old);
        assert_int_equal(result, full ? SB_ERROR_IO : SB_OK);
        assert_int_equal(strstr(failure.message, "scratch file") != NULL, full);
        assert_int_equal(sb_world_get_info(world)->stored_bytes > 0, full);
        assert_int_equal(sb_world_get_info(world)->unbaked, 0);
        spray(world, 0.2f, 0, 50, 0x2040e0, SB_FINISH_MATTE, 1);
        assert_ok(sb_update(world, &error));
        hashes[full] = props_hash_paint(world, 0);
        sb_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static uint64_t settled_bytes(sb_world *world) {
    for (int frame = 0; frame < 12; frame++) {
        assert_ok(sb_update(world, &error));
        testing_gl()->Finish();
    }
    return sb_world_get_info(world)->paint_bytes;
}

static void erased_pages_are_freed(void **state) {
    static const uint8_t clear[4] = {0};
    for (int way = 0; way < 3; way++) {
        sb_world_def def = testing_world_def();
        def.texture_size = 500, def.keep_history = false;
        sb_world *world = props_world_from(def);
        sb_event erase = sb_make_event(way == 0 ? SB_OP_FADE : SB_OP_PICTURE), image = sb_make_event(SB_OP_IMAGE);
        erase.object = props_wall(world, 2), erase.opacity = 1, erase.image = image.image = 1;
        spray(world, 0, 0, 30, 0xe02010, SB_FINISH_GLOSS, 3);
        assert_true(settled_bytes(world) > MEGABYTE);
        uint8_t *png = png_encode(clear, 1, 1, 4, &image.png_size);
        image.png = png;
        props_apply(world, image);
        memory_free(png);
        if (way < 2)
            props_apply(world, erase);
        else
            spray(world, 0, 0, 55, 0, SB_FINISH_BUFF, 200);
        assert_between(settled_bytes(world), 0, 1000);
        assert_true(props_look(world, (sb_vec3){0, 0, 1}, (sb_vec3){0}).cover == 0);
        sb_world_destroy(world);
    }
}

static void a_fill_costs_nothing_until_it_is_painted_on(void **state) {
    sb_world *world = wall_world(40, 40000, SB_MIN_PAINT_BUDGET, 0), *loaded = wall_world(40, 40000, 1 << 30, 1 << 30);
    sb_event fill = sb_make_event(SB_OP_FILL);
    fill.name = "wall", fill.color = 0x403020;
    props_apply(world, fill);
    uint64_t table = settled_bytes(world);
    assert_between(table, 1, 4 * MEGABYTE);
    spray(world, 7, -3, 6, 0, SB_FINISH_BUFF, 40);
    assert_between(settled_bytes(world) - table, 1, 2 * MEGABYTE);
    void *save;
    size_t size;
    assert_ok(sb_save_to_memory(world, true, &save, &size, &error));
    assert_between(size, 1, 200000);
    assert_ok(sb_load_from_memory(loaded, save, size, &error));
    sb_save_free(save);
    sb_world *both[] = {world, loaded};
    for (int i = 0; i < 2; i++) {
        float dirty;
        assert_ok(sb_coverage(both[i], sb_object_at(both[i], 0), fill.color, 0.02f, &dirty, &error));
        assert_between((1 - dirty) * 1600, 0.02, 0.04);
        assert_true(props_look(both[i], (sb_vec3){7, -3, 1}, (sb_vec3){7, -3, 0}).cover == 0);
        assert_int_equal(props_look(both[i], (sb_vec3){-19, 19, 1}, (sb_vec3){-19, 19, 0}).color, fill.color);
        props_apply(both[i], sb_make_event(SB_OP_UNDO));
        assert_int_equal(props_look(both[i], (sb_vec3){7, -3, 1}, (sb_vec3){7, -3, 0}).color, fill.color);
        props_apply(both[i], sb_make_event(SB_OP_UNDO));
        assert_true(props_look(both[i], (sb_vec3){7, -3, 1}, (sb_vec3){7, -3, 0}).cover == 0);
        sb_world_destroy(both[i]);
    }
}

// The first is worked out on the CPU, as its pages are flat. A ray that lays nothing keeps the second's on the GPU.
static void a_flat_page_takes_a_coat_as_any_other_does(void **state) {
    uint64_t hashes[2];
    for (int flat = 0; flat < 2; flat++) {
        sb_world *world = wall_world(1, 150, SB_MIN_PAINT_BUDGET, MEGABYTE);
        for (uint32_t i = 0; i < 9; i++) {
            spray(world, flat ? 50 : 0, 0, 55, 0, SB_FINISH_MATTE, 1e-12f);
            sb_event coat = sb_make_event(i % 3 == 2 ? SB_OP_FADE : SB_OP_FILL);
            coat.name = "wall", coat.color = sb_random_color(i), coat.opacity = 0.07f * (float)(i + 1);
            coat.finish = i == 4 ? SB_FINISH_GOLD : SB_FINISH_MATTE;
            props_apply(world, coat);
        }
        hashes[flat] = props_hash(world);
        assert_int_equal(world->baker->store.memory.tiles.pool.slot_counts[0] == 0, flat);
        sb_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_question_behind_a_backlog_bakes_only_its_own_page(void **state) {
    sb_paint answers[2];
    uint64_t hashes[2];
    for (int early = 0; early < 2; early++) {
        sb_world *world = wall_world(8, 1024, 1 << 30, 1 << 30);
        assert_ok(sb_warm_up(world, &error));
        uint64_t stream = 5;
        for (uint32_t i = 0; i < 3000; i++) {
            float x = hash_random(&stream, -4, 4), y = hash_random(&stream, -4, 4);
            spray(world, i % 500 ? x : 1, i % 500 ? y : 1, 9, sb_random_color(i), SB_FINISH_MATTE, 1);
        }
        if (!early)
            assert_ok(sb_update(world, &error));
        answers[early] = props_look(world, (sb_vec3){1, 1, 1}, (sb_vec3){1, 1, 0});
        uint32_t focused = 0;
        const canvas *canvas = canvas_store_find(&world->baker->store, 0, 0);
        for (size_t i = 0; i < canvas->pages.count; i++) {
            const page_log *log = page_logs_find(&world->baker->logs, canvas->pages.items[i]);
            focused += log && log->applied > 0 && log->entries.items[log->applied - 1] > world->baker->cursor;
        }
        assert_true(focused <= 1);
        assert_int_equal(sb_world_get_info(world)->unbaked > 0, early);
        hashes[early] = props_hash_paint(world, 0);
        sb_world_destroy(world);
    }
    assert_between(answers[0].cover, 0.9, 1);
    assert_memory_equal(&answers[0], &answers[1], sizeof answers[0]);
    assert_int_equal(hashes[0], hashes[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_smallest_budget_gives_the_same_bytes_as_a_large_one),
        cmocka_unit_test(one_ray_may_reach_more_pages_than_the_pool_holds),
        cmocka_unit_test(a_full_disk_is_an_error_that_loses_nothing),
        cmocka_unit_test(erased_pages_are_freed),
        cmocka_unit_test(a_fill_costs_nothing_until_it_is_painted_on),
        cmocka_unit_test(a_flat_page_takes_a_coat_as_any_other_does),
        cmocka_unit_test(a_question_behind_a_backlog_bakes_only_its_own_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
