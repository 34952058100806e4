// The render scale, against a model of a renderer whose time follows its pixels.
#include "support/testing.h"

#include "app/pace.h"

// Returns the longest of the frames, each of which would take `full_seconds` at full scale.
static float run(pace *pace, sb_mode mode, float full_seconds, int frames, float *scale) {
    float longest = 0;
    for (int i = 0; i < frames; i++) {
        *scale = pace_scale(pace, mode, 1280, 720, true);
        float seconds = full_seconds * *scale * *scale;
        pace_observe(pace, seconds, seconds);
        longest = seconds > longest ? seconds : longest;
    }
    return longest;
}

static void a_heavy_live_view_never_has_a_long_frame(void **state) {
    pace pace = {0};
    float scale = 0;
    run(&pace, SB_MODE_BAKED, 0.02f, 60, &scale);
    assert_near(scale, 1, 0);
    assert_between(run(&pace, SB_MODE_LIVE, 5, 100, &scale), 0, 0.25);
    assert_between(run(&pace, SB_MODE_SPLIT, 1, 100, &scale), 0.05, 0.1);
}

static void one_slow_frame_is_enough_to_adapt(void **state) {
    pace pace = {0};
    float scale = 0;
    run(&pace, SB_MODE_LIVE, 0.05f, 100, &scale);
    assert_near(scale, 1, 0);
    run(&pace, SB_MODE_LIVE, 2, 1, &scale);
    assert_between(run(&pace, SB_MODE_LIVE, 2, 20, &scale), 0.05, 0.1);
}

static void baked_mode_stays_sharp_enough_to_paint_by(void **state) {
    pace pace = {0};
    float scale = 0;
    run(&pace, SB_MODE_BAKED, 3, 20, &scale);
    assert_between(scale, 0.5, 0.6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heavy_live_view_never_has_a_long_frame),
        cmocka_unit_test(one_slow_frame_is_enough_to_adapt),
        cmocka_unit_test(baked_mode_stays_sharp_enough_to_paint_by),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
