// Any history of authors, layers, spawning, bending and paint equals its own replay, and its own save and load.
//
//     test_properties [SEEDS [FIRST]]
#include "save/saves.h"
#include "support/histories.h"

#include "base/array.h"
#include "base/hash.h"
#include "support/props.h"

#include <stdio.h>

enum { STEPS = 70, LATER_STEPS = 25 };

static uint64_t seed_count = 8, first_seed, seed;

// A history as it was first made.
typedef struct original {
    sb_world *world;
    sb_recorder *recorder;
    uint8_t packed[1 << 22];
    size_t packed_size;
    histories_state level, state;
} original;

static void assert_state(sb_world *world, histories_state wanted, const char *what) {
    char text[100];
    snprintf(text, sizeof text, "seed %llu, %s", (unsigned long long)seed, what);
    histories_assert_same(histories_state_of(world), wanted, text);
}

// None of these settings may change a byte. These paintings would fit the smallest budget, so most get a smaller pool.
static sb_world *some_level(uint64_t *stream, bool keep_history) {
    sb_world_def def = histories_def();
    def.keep_history = keep_history;
    def.paint_budget = SB_MIN_PAINT_BUDGET;
    def.stored_budget = hash_random(stream, 0, 1) < 0.5f ? 20000 : def.stored_budget;
    sb_world *world = histories_level(def);
    if (hash_random(stream, 0, 1) < 0.7f)
        props_set_pool(world, (uint32_t)hash_random(stream, 30, 32));
    props_set_undo_budget(world, (const uint64_t[]){0, 4 * 32768, 1 << 30}[(int)hash_random(stream, 0, 2.99f)]);
    return world;
}

// Nor may the pace of baking. With no time, an update leaves a ray half done.
static void sometimes_update(sb_world *world, uint64_t *pace) {
    float dice = hash_random(pace, 0, 1);
    if (dice < 0.3f)
        assert_ok(sb_update_for(world, dice < 0.15f ? 0 : INFINITY, &error));
}

static void play(sb_world *world, uint64_t stream, int steps, bool undoing, uint64_t *pace) {
    histories_take_step(world, STEP_SPRAY, &stream);
    for (int i = 0; i < steps; i++) {
        histories_step step = histories_pick_step(&stream);
        if (undoing || (step != STEP_UNDO && step != STEP_REDO))
            histories_take_step(world, step, &stream);
        sometimes_update(world, pace);
    }
}

static void hear(void *user, const sb_event *event) {
    original *made = user;
    size_t size;
    sb_recorder_add(made->recorder, event);
    assert_ok(sb_event_encode(event, made->packed + made->packed_size, sizeof made->packed - made->packed_size, &size,
                              &error));
    made->packed_size += size;
}

static const char *recording_path(void) {
    static const char *path;
    return path = path ? path : testing_path("history.jsonl");
}

static void make_original(original *made, bool undoing, uint64_t *pace) {
    made->world = some_level(pace, true);
    made->level = histories_state_of(made->world);
    made->packed_size = 0;
    remove(recording_path());
    assert_ok(sb_recorder_open_with_settings(recording_path(), "level", 0, NULL, &made->recorder, &error));
    sb_listen(made->world, hear, made);
    play(made->world, hash_mix(seed, 1), STEPS, undoing, pace);
    assert_ok(sb_flush_poses(made->world, &error));
    sb_listen(made->world, NULL, NULL);
    assert_ok(sb_recorder_close(made->recorder, &error));
    made->state = histories_state_of(made->world);
}

static void replay_packed(sb_world *world, const original *made, uint64_t *pace) {
    for (size_t at = 0, used; at < made->packed_size; at += used) {
        sb_event event = sb_make_event(SB_OP_STROKE);
        assert_ok(sb_event_decode(made->packed + at, made->packed_size - at, &event, &used, &error));
        props_apply(world, event);
        sometimes_update(world, pace);
    }
}

static void a_history_equals_its_replay(void **state) {
    static original made;
    int painted = 0;
    for (seed = first_seed; seed < first_seed + seed_count; seed++) {
        uint64_t pace = seed;
        bool undoing = seed % 4 > 0;
        make_original(&made, undoing, &pace);
        painted += made.state.paint != 0;
        sb_world *other = some_level(&pace, undoing);
        histories_state wanted = made.state;
        wanted.strokes = undoing ? wanted.strokes : made.level.strokes;
        saves_play(other, recording_path());
        assert_state(other, wanted, "its recording");
        sb_reset(other);
        replay_packed(other, &made, &pace);
        assert_state(other, wanted, "its packed events after a reset");
        sb_reset(made.world);
        assert_state(made.world, made.level, "a reset");
        play(made.world, hash_mix(seed, 1), STEPS, undoing, &pace);
        assert_ok(sb_flush_poses(made.world, &error));
        assert_state(made.world, made.state, "the same calls after a reset");
        sb_world_destroy(other);
        sb_world_destroy(made.world);
    }
    assert_true(painted > 0.8 * (double)seed_count);
}

// Each copy must also go on as the original does.
static void a_history_equals_its_save(void **state) {
    static original made;
    for (seed = first_seed; seed < first_seed + seed_count; seed++) {
        uint64_t pace = seed;
        bool history = seed % 2;
        make_original(&made, true, &pace);
        sb_world *loaded = some_level(&pace, true), *twice = some_level(&pace, seed % 4 > 0);
        histories_state wanted = made.state;
        wanted.strokes = history ? wanted.strokes : made.level.strokes;
        saves_copy(made.world, history, loaded);
        assert_state(loaded, wanted, "its save");
        play(twice, hash_mix(seed, 2), 10, true, &pace);
        saves_copy(loaded, true, twice);
        assert_state(twice, wanted, "a save of its save, loaded over another history");

        play(made.world, hash_mix(seed, 3), LATER_STEPS, history, &pace);
        wanted = histories_state_of(made.world);
        sb_world *copies[] = {loaded, twice};
        for (size_t i = 0; i < COUNT_OF(copies); i++) {
            play(copies[i], hash_mix(seed, 3), LATER_STEPS, history, &pace);
            wanted.strokes = history ? wanted.strokes : histories_state_of(copies[i]).strokes;
            assert_state(copies[i], wanted, i ? "going on from the second save" : "going on from its save");
            sb_world_destroy(copies[i]);
        }
        sb_world_destroy(made.world);
    }
}

int main(int count, char **arguments) {
    seed_count = count > 1 ? strtoull(arguments[1], NULL, 10) : seed_count;
    first_seed = count > 2 ? strtoull(arguments[2], NULL, 10) : 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_history_equals_its_replay),
                                       cmocka_unit_test(a_history_equals_its_save)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
