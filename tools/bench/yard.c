// The train yard beside the alley: the time to open it, its memory at the start, and the cost of its frames.
#include "bench/scenes.h"

#include <math.h>
#include <stdio.h>

enum { OPENINGS = 3, FRAMES = 21 };

// A scene's first frames build the shaders that it needs.
#define WARM_FRAMES 5

static double open_scene(bench *bench, const char *scene, sb_world **world, screen *screen) {
    bench_start(bench);
    *world = scenes_built_in(bench, scene, SCENES_DENSITY);
    *screen = scenes_open_screen(bench, *world);
    return bench_stop(bench).seconds;
}

static void close_scene(bench *bench, sb_world *world, screen *screen) {
    scenes_close_screen(bench, screen);
    sb_world_destroy(world);
}

static double draw(bench *bench, const screen *screen) {
    bench_start(bench);
    bench_check(bench, sb_render(screen->renderer, &screen->view, &bench->error));
    return bench_stop(bench).seconds;
}

// The two take turns, so that both meet the same noise, and the quickest frame of each counts.
static void report_frames(bench *bench, const char *name, const char *aim, const screen *yard, const screen *alley) {
    double in_yard = INFINITY, in_alley = INFINITY;
    for (int i = 0; i < FRAMES; i++) {
        in_yard = fmin(in_yard, draw(bench, yard));
        in_alley = fmin(in_alley, draw(bench, alley));
    }
    char label[80];
    snprintf(label, sizeof label, "a frame %s", name);
    bench_report(bench, label, in_yard * 1e3, "ms", "");
    snprintf(label, sizeof label, "a frame %s / the alley's", name);
    bench_report(bench, label, in_yard / in_alley, "x", aim);
}

void bench_yard(bench *bench) {
    sb_world *yard, *alley;
    screen in_yard, in_alley;
    open_scene(bench, "yard", &yard, &in_yard);
    bench_check(bench, sb_warm_up(yard, &bench->error));
    for (int i = 0; i < WARM_FRAMES; i++)
        draw(bench, &in_yard);
    bench_report(bench, "the process at the start", bench_peak_megabytes(), "MB", "500 or less");

    open_scene(bench, "alley", &alley, &in_alley);
    double yard_seconds = INFINITY, alley_seconds = INFINITY;
    for (int i = 0; i < OPENINGS; i++) {
        close_scene(bench, yard, &in_yard);
        yard_seconds = fmin(yard_seconds, open_scene(bench, "yard", &yard, &in_yard));
        close_scene(bench, alley, &in_alley);
        alley_seconds = fmin(alley_seconds, open_scene(bench, "alley", &alley, &in_alley));
    }
    bench_report(bench, "loading the yard and drawing a frame", yard_seconds, "s", "");
    bench_report(bench, "that / the alley's", yard_seconds / alley_seconds, "x", "2 or less");

    report_frames(bench, "at the start", "1.3 or less", &in_yard, &in_alley);
    in_yard.view.eye = (sb_vec3){-32, 1.62f, 6};
    in_yard.view.target = (sb_vec3){0, 2, 2};
    report_frames(bench, "down the whole yard", "1.3 or less", &in_yard, &in_alley);
    close_scene(bench, yard, &in_yard);
    close_scene(bench, alley, &in_alley);
}
