// Seeded random paintings: undo, batching, budgets and the cache change no byte.
#include "support/props.h"

#include "api/world.h"
#include "base/hash.h"

#include <stdio.h>

enum { EVENTS = 120, SEEDS = 6, SIZE = 208 };

typedef struct script {
    sb_event events[EVENTS];
    int count;
} script;

static sb_world *make_scene(uint64_t undo_budget, bool keep_history) {
    sb_world_def def = testing_world_def();
    def.texture_size = SIZE, def.keep_history = keep_history;
    sb_world *world = props_world_from(def);
    props_set_undo_budget(world, undo_budget);
    props_wall(world, 2);
    props_place(world, props_box(world, 0.4f), "crate", props_at(0.3f, 0, 0.3f));
    props_place(world, props_ball(world, 0.2f), "ball", props_at(-0.3f, 0.2f, 0.3f));
    props_add_picture(world);
    return world;
}

static sb_vec3 somewhere(uint64_t *stream, float z) {
    float x = hash_random(stream, -0.8f, 0.8f);
    return (sb_vec3){x, hash_random(stream, -0.8f, 0.8f), z};
}

static sb_event random_event(uint64_t *stream) {
    static const sb_op ops[] = {SB_OP_STROKE, SB_OP_STROKE,  SB_OP_STROKE, SB_OP_STROKE, SB_OP_UNDO,
                                SB_OP_UNDO,   SB_OP_UNDO,    SB_OP_REDO,   SB_OP_REDO,   SB_OP_MOVE,
                                SB_OP_MOVE,   SB_OP_STENCIL, SB_OP_SPLAT,  SB_OP_DRIP,   SB_OP_CLEAR};
    sb_vec3 from = somewhere(stream, 1.2f);
    sb_event event = props_ray(from, somewhere(stream, 0), (sb_color)(*stream >> 8) & 0xffffff, 12, 1);
    size_t pick = (size_t)hash_random(stream, 0, 30);
    uint64_t bits = *stream;
    event.op = pick < COUNT_OF(ops) ? ops[pick] : SB_OP_SPRAY;
    event.finish = bits % 8 <= SB_FINISH_BUFF ? (sb_finish)(bits % 8) : SB_FINISH_MATTE;
    event.edge = event.grain = bits >> 3 & 1 ? 0.7f : 0;
    event.seed = (uint32_t)bits;
    event.name = event.op == SB_OP_CLEAR && bits >> 4 & 1 ? NULL : bits >> 5 & 1 ? "crate" : "ball";
    event.pose = (sb_pose){somewhere(stream, 0.3f), props_turn(0, 0.6f, 0.8f, (float)(bits % 50))};
    event.image = bits >> 6 & 1, event.width = event.height = 0.8f;
    event.radius = 0.02f;
    if (event.op == SB_OP_DRIP)
        event.from.z = 0, event.to = (sb_vec3){from.x, from.y - 0.1f, 0};
    return event;
}

static script random_script(uint64_t seed) {
    script made = {.count = EVENTS};
    for (int i = 0; i < EVENTS; i++)
        made.events[i] = random_event(&seed);
    return made;
}

// The first `count` events, less strokes, undos, redos and the paint that they took back.
static script without_undone(const script *given, int count) {
    int stroke_of[EVENTS], stack[EVENTS], kept = 0, made = 0, serial = 0;
    bool open = false;
    for (int i = 0; i < count; i++) {
        sb_op op = given->events[i].op;
        stroke_of[i] = op == SB_OP_MOVE || op == SB_OP_STENCIL ? 0 : -1;
        if (op == SB_OP_STROKE)
            open = false;
        else if (op == SB_OP_UNDO && kept > 0)
            kept--, open = false;
        else if (op == SB_OP_REDO && kept < made)
            kept++, open = false;
        if (op != SB_OP_SPRAY && op != SB_OP_SPLAT && op != SB_OP_DRIP && op != SB_OP_CLEAR)
            continue;
        if (!open)
            stack[kept++] = ++serial, made = kept, open = true;
        stroke_of[i] = serial;
    }
    script plain = {0};
    for (int i = 0; i < count; i++) {
        bool stays = stroke_of[i] == 0;
        for (int k = 0; k < kept; k++)
            stays |= stack[k] == stroke_of[i];
        if (stays)
            plain.events[plain.count++] = given->events[i];
    }
    return plain;
}

static void restart(sb_world *world) {
    sb_reset(world);
    props_add_picture(world);
}

static void apply_range(sb_world *world, const script *script, int first, int end) {
    for (int i = first; i < end; i++)
        props_apply(world, script->events[i]);
}

// With the live rays and a small mipmap.
static uint64_t hash_all(sb_world *world) {
    uint64_t hash = props_hash(world);
    const ray *rays[SB_LIVE_RAYS];
    uint32_t count = live_rays_newest(&world->painting.live_rays, &world->painting.history, rays, SB_LIVE_RAYS);
    assert_int_equal(count, sb_world_get_info(world)->live_rays);
    for (uint32_t i = 0; i < count; i++)
        hash = hash_bytes(hash, rays[i], sizeof(ray));
    uint16_t level[(SIZE >> 5) * (SIZE >> 5) * 4] = {0};
    GLuint texture = sb_paint_texture(world, sb_object_at(world, 0));
    if (canvas_store_view(&world->baker->store, 0).paint)
        testing_gl()->GetTextureImage(texture, 5, GL_RGBA, GL_UNSIGNED_SHORT, sizeof level, level);
    return hash_bytes(hash, level, sizeof level);
}

static uint64_t hash_plain(sb_world *world, const script *given, int count) {
    script plain = without_undone(given, count);
    restart(world);
    apply_range(world, &plain, 0, plain.count);
    return hash_all(world);
}

static uint32_t painted_pages(const sb_world *world) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        const canvas *canvas = canvas_store_find(&world->baker->store, i, LAYERS_COMBINED);
        count += canvas ? canvas->painted : 0;
    }
    return count;
}

static void undone_strokes_leave_no_trace_at_any_pace_or_budget(void **state) {
    const uint64_t budgets[] = {1 << 30, 8 * 32768, 0};
    sb_world *reference = make_scene(0, true), *worlds[3];
    for (int i = 0; i < 3; i++)
        worlds[i] = make_scene(budgets[i], true);
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        script script = random_script(seed);
        sb_world *world = worlds[seed % 3];
        restart(world);
        uint64_t pace = seed;
        for (int i = 0; i < EVENTS; i++) {
            props_apply(world, script.events[i]);
            // With no time, an update bakes one entry, and so leaves mending half done.
            float dice = hash_random(&pace, 0, 1);
            if (dice < (seed < 3 ? 1 : 0.7f))
                assert_ok(sb_update_for(world, dice < 0.3f ? 0 : INFINITY, &error));
            assert_true(sb_world_get_info(world)->undo_bytes <= budgets[seed % 3]);
            if (i % 30 == 29)
                assert_int_equal(hash_all(world), hash_plain(reference, &script, i + 1));
        }
        assert_int_equal(sb_world_get_info(world)->rays, sb_world_get_info(reference)->rays);
        assert_int_equal(painted_pages(world), painted_pages(reference));
    }
    for (int i = 0; i < 3; i++)
        sb_world_destroy(worlds[i]);
    sb_world_destroy(reference);
}

static void a_dense_mesh_gets_the_same_bytes_at_any_pace(void **state) {
    sb_world *world = make_scene(0, true);
    props_place(world, props_sheet(world, 0.8f, 0.8f, 60), "dense", props_at(0, 0, 0.1f));
    uint64_t hashes[2];
    for (int one_by_one = 0; one_by_one < 2; one_by_one++) {
        sb_reset(world);
        uint64_t stream = 3;
        for (int i = 0; i < 100; i++) {
            props_apply(world, props_ray((sb_vec3){0, 0, 1}, somewhere(&stream, -1), sb_random_color(i), 10, 1));
            if (one_by_one)
                assert_ok(sb_update(world, &error));
        }
        hashes[one_by_one] = hash_all(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
    sb_world_destroy(world);
}

static void undo_has_no_depth_limit(void **state) {
    sb_world *world = make_scene(16 * 32768, true);
    const sb_world_info *info = sb_world_get_info(world);
    uint64_t stream = 9, first = 0;
    for (int i = 0; i < 300; i++) {
        props_apply(world, sb_make_event(SB_OP_STROKE));
        sb_vec3 to = somewhere(&stream, 0);
        props_apply(world, props_ray((sb_vec3){0, 0, 1}, to, sb_random_color(i), 5, 1));
        assert_ok(sb_update(world, &error));
        first = i ? first : hash_all(world);
    }
    uint64_t last = hash_all(world);
    for (int i = 1; i < 600; i++) {
        props_apply(world, sb_make_event(i < 300 ? SB_OP_UNDO : SB_OP_REDO));
        if (i % 23 == 0)
            assert_ok(sb_update(world, &error));
        if (i == 299)
            assert_true(hash_all(world) == first && info->undos == 1 && info->redos == 299);
    }
    assert_int_equal(hash_all(world), last);
    sb_world_destroy(world);
}

static void a_world_without_history_paints_the_same_and_keeps_nothing(void **state) {
    sb_world *reference = make_scene(0, true), *world = make_scene(1 << 30, false);
    script script = random_script(20), plain = without_undone(&script, EVENTS);
    for (int i = 0; i < plain.count; i++) {
        props_apply(world, plain.events[i]);
        assert_ok(sb_update_for(world, i % 2 ? 0 : INFINITY, &error));
    }
    sb_event undo = sb_make_event(SB_OP_UNDO);
    assert_refused(sb_apply(world, &undo, &error), SB_ERROR_HISTORY, "has not kept");
    assert_int_equal(hash_all(world), hash_plain(reference, &script, EVENTS));
    assert_int_equal(world->painting.history.entries.count + sb_world_get_info(world)->undo_bytes, 0);
    sb_world_destroy(world);
    sb_world_destroy(reference);
}

static void objects_take_and_block_only_the_paint_of_their_time(void **state) {
    sb_world *world = make_scene(0, true);
    sb_vec3 nozzle = {0, -0.7f, 1}, spot = {0, -0.7f, 0};
    sb_mesh sheet = props_sheet(world, 0.2f, 0.2f, 1);
    props_apply(world, props_ray(nozzle, spot, 0xff0000, 10, 20));
    sb_object card = props_place(world, sheet, "card", props_at(0, -0.7f, 0.1f));
    assert_near(props_look(world, nozzle, spot).cover, 0, 0);
    props_apply(world, props_ray(nozzle, spot, 0x00ff00, 10, 20));
    assert_ok(sb_object_remove(world, card, &error));
    assert_int_equal(props_look(world, nozzle, spot).color, 0xff0000);
    props_apply(world, sb_make_event(SB_OP_STROKE));
    props_apply(world, props_ray(nozzle, spot, 0x0000ff, 10, 20));
    assert_int_equal(props_look(world, nozzle, spot).color, 0x0000ff);
    props_apply(world, sb_make_event(SB_OP_UNDO));
    assert_int_equal(props_look(world, nozzle, spot).color, 0xff0000);
    assert_int_equal(world->baker->store.canvas_count, 1);
    sb_world_destroy(world);
}

static void a_cache_stands_in_for_the_first_events(void **state) {
    sb_world *reference = make_scene(0, true), *world = make_scene(1 << 30, true);
    const char *path = testing_path("cache");
    for (uint64_t seed = 30; seed < 33; seed++) {
        script script = random_script(seed);
        script.events[EVENTS / 2] = props_ray((sb_vec3){0, 0, 1}, (sb_vec3){0}, 0xff, 30, 1);
        restart(world);
        apply_range(world, &script, 0, EVENTS / 2);
        assert_ok(sb_cache_save(world, path, &error));
        restart(world);
        apply_range(world, &script, 0, EVENTS / 2 + 1);
        assert_ok(sb_cache_load(world, path, &error));
        assert_between(sb_world_get_info(world)->unbaked, 1, 5);
        for (int i = 0; i < 3; i++)
            script.events[EVENTS / 2 + 1 + i] = sb_make_event(SB_OP_UNDO);
        assert_int_equal(hash_all(world), hash_plain(reference, &script, EVENTS / 2 + 1));
        apply_range(world, &script, EVENTS / 2 + 1, EVENTS);
        assert_int_equal(hash_all(world), hash_plain(reference, &script, EVENTS));
    }
    sb_world_destroy(world);
    sb_world_destroy(reference);
}

static void a_wrong_or_damaged_cache_loses_nothing(void **state) {
    sb_world *world = make_scene(1 << 30, true);
    script script = random_script(41), other = random_script(42);
    const char *path = testing_path("whole");
    apply_range(world, &script, 0, EVENTS);
    assert_refused(sb_cache_load(world, path, &error), SB_ERROR_NOT_FOUND, path);
    assert_ok(sb_cache_save(world, path, &error));
    uint64_t wanted = hash_all(world);
    restart(world);
    apply_range(world, &other, 0, EVENTS);
    assert_refused(sb_cache_load(world, path, &error), SB_ERROR_FORMAT, "not of this painting");

    static uint8_t bytes[1 << 21];
    FILE *file = fopen(path, "rb");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    assert_between(size, 1000, sizeof bytes - 1);
    const size_t places[] = {20, 70, size / 2, size - 3};
    for (int i = 0; i < 8; i++) {
        bytes[places[i / 2]] ^= 0x10;
        const char *damaged = testing_write("damaged", bytes, i % 2 ? size : places[i / 2]);
        bytes[places[i / 2]] ^= 0x10;
        restart(world);
        apply_range(world, &script, 0, EVENTS);
        assert_refused(sb_cache_load(world, damaged, &error), SB_ERROR_FORMAT, damaged);
        assert_int_equal(hash_all(world), wanted);
    }
    sb_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undone_strokes_leave_no_trace_at_any_pace_or_budget),
        cmocka_unit_test(a_dense_mesh_gets_the_same_bytes_at_any_pace),
        cmocka_unit_test(undo_has_no_depth_limit),
        cmocka_unit_test(a_world_without_history_paints_the_same_and_keeps_nothing),
        cmocka_unit_test(objects_take_and_block_only_the_paint_of_their_time),
        cmocka_unit_test(a_cache_stands_in_for_the_first_events),
        cmocka_unit_test(a_wrong_or_damaged_cache_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
