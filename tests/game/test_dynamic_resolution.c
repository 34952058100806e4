// The render scale, against a model of a renderer whose time follows its pixels.
#include "support/testing.h"

#include "app/dynamic_resolution.h"

typedef struct bench {
    dynamic_resolution resolution;
    bool resting, gpu;
    vec3s forward;
    float fixed; // seconds that a frame takes at any scale
    float scale; // the last frame's
} bench;

// Returns the longest of the frames, whose pixels would take `full_seconds` at full scale.
static float run(bench *bench, sb_mode mode, float full_seconds, int frames) {
    float longest = 0;
    for (int i = 0; i < frames; i++) {
        bench->scale = dynamic_resolution_scale(
            &bench->resolution,
            (dynamic_resolution_job){mode, 1280, 720, !bench->gpu, bench->resting, SB_QUALITY_AUTO, bench->forward});
        // Each preset costs twice the one below it.
        sb_quality quality = dynamic_resolution_quality(&bench->resolution);
        float cost = !bench->gpu || quality == SB_QUALITY_LOW ? 1.0f : quality == SB_QUALITY_MEDIUM ? 2.0f : 4.0f;
        float seconds = bench->fixed + cost * full_seconds * bench->scale * bench->scale;
        dynamic_resolution_observe(&bench->resolution, seconds);
        longest = seconds > longest ? seconds : longest;
    }
    return longest;
}

static void a_heavy_live_view_never_has_a_long_frame(void **state) {
    bench bench = {0};
    run(&bench, SB_MODE_BAKED, 0.02f, 20);
    assert_near(bench.scale, 1, 0);
    assert_between(run(&bench, SB_MODE_LIVE, 5, 100), 0, 0.25);
    assert_between(run(&bench, SB_MODE_SPLIT, 1, 100), 0.05, 0.1);
}

static void one_slow_live_frame_is_enough_to_adapt(void **state) {
    bench bench = {0};
    run(&bench, SB_MODE_LIVE, 0.05f, 10);
    assert_between(bench.scale, 0.5, 0.6);
    run(&bench, SB_MODE_LIVE, 15, 1);
    assert_between(run(&bench, SB_MODE_LIVE, 15, 20), 0.05, 0.2);
}

static void turning_round_to_a_full_ring_makes_no_long_frame(void **state) {
    bench bench = {.forward.z = 1};
    run(&bench, SB_MODE_SPLIT, 0.05f, 10);
    bench.forward.z = -1;
    assert_between(run(&bench, SB_MODE_SPLIT, 5, 10), 0.05, 0.25);
}

static void pictures_stay_legible_where_shrinking_gains_little(void **state) {
    bench bench = {.fixed = 0.13f};
    run(&bench, SB_MODE_LIVE, 0.1f, 40);
    assert_between(bench.scale, 0.18, 0.25);
    run(&bench, SB_MODE_BAKED, 3, 20);
    assert_between(bench.scale, 0.5, 0.6);
}

static void a_lone_slow_baked_frame_changes_nothing(void **state) {
    bench bench = {0};
    run(&bench, SB_MODE_BAKED, 0.02f, 20);
    run(&bench, SB_MODE_BAKED, 1, 1);
    run(&bench, SB_MODE_BAKED, 0.02f, 1);
    assert_near(bench.scale, 1, 0);
}

static void a_rest_sharpens_the_picture_and_the_next_move_is_quick_at_once(void **state) {
    bench bench = {0};
    run(&bench, SB_MODE_BAKED, 0.1f, 20);
    bench.resting = true;
    run(&bench, SB_MODE_BAKED, 0.1f, 10);
    assert_near(bench.scale, 1, 0);
    bench.resting = false;
    assert_between(run(&bench, SB_MODE_BAKED, 0.1f, 5), 0.02, 0.04);
}

static void a_weak_gpu_gets_a_lower_preset_and_sixty_frames_a_second(void **state) {
    bench strong = {.gpu = true}, weak = {.gpu = true};
    run(&strong, SB_MODE_BAKED, 0.002f, 200);
    assert_int_equal(dynamic_resolution_quality(&strong.resolution), SB_QUALITY_AUTO);
    assert_near(strong.scale, 1, 0);
    run(&weak, SB_MODE_BAKED, 0.012f, 200);
    assert_int_equal(dynamic_resolution_quality(&weak.resolution), SB_QUALITY_LOW);
    assert_between(run(&weak, SB_MODE_BAKED, 0.012f, 20), 0, 1.0 / 60);
    assert_near(weak.scale, 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heavy_live_view_never_has_a_long_frame),
        cmocka_unit_test(one_slow_live_frame_is_enough_to_adapt),
        cmocka_unit_test(turning_round_to_a_full_ring_makes_no_long_frame),
        cmocka_unit_test(pictures_stay_legible_where_shrinking_gains_little),
        cmocka_unit_test(a_lone_slow_baked_frame_changes_nothing),
        cmocka_unit_test(a_rest_sharpens_the_picture_and_the_next_move_is_quick_at_once),
        cmocka_unit_test(a_weak_gpu_gets_a_lower_preset_and_sixty_frames_a_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
