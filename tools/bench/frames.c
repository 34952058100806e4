// Frames of the alley: against the number of rays in each mode, and while spraying.
#include "bench/scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 31, RATE = 30 };

static int compare_timings(const void *a, const void *b) {
    double gap = ((const timing *)a)->seconds - ((const timing *)b)->seconds;
    return (gap > 0) - (gap < 0);
}

static timing median(timing *timings, int count) {
    qsort(timings, (size_t)count, sizeof *timings, compare_timings);
    return timings[count / 2];
}

static timing draw(bench *bench, const screen *screen) {
    bench_start(bench);
    bench_check(bench, sb_render(screen->renderer, &screen->view, &bench->error));
    return bench_stop(bench);
}

// The median of as many frames as fit in two seconds.
static double time_frames(bench *bench, screen screen, sb_mode mode, bool plain_loop) {
    screen.view.mode = mode;
    screen.view.plain_loop = plain_loop;
    timing timings[FRAMES];
    int count = 0;
    for (double spent = 0; count < FRAMES && spent < 2; count++)
        spent += (timings[count] = draw(bench, &screen)).seconds;
    return median(timings, count).seconds;
}

// Plain rays 0.2 m across, scattered over the brick wall.
static void spray_until(bench *bench, sb_world *world, uint64_t rays) {
    for (uint64_t i = sb_world_get_info(world)->rays; i < rays; i++) {
        sb_vec3 from = {-1.6f, 0.8f + 1.7f * (float)fmod((double)i * 0.7548776662, 1),
                        -1.6f + 3.2f * (float)fmod((double)i * 0.5698402910, 1)};
        bench_check(
            bench, sb_spray(world, from, (sb_vec3){-1, 0, 0}, sb_random_color((uint32_t)i), 14, 0.003f, &bench->error));
    }
    bench_check(bench, sb_update(world, &bench->error));
}

static double report_frames(bench *bench, const screen *screen, int rays, sb_mode mode, bool plain_loop) {
    char name[64];
    snprintf(name, sizeof name, "%s, %d rays",
             mode == SB_MODE_BAKED ? "baked"
             : plain_loop          ? "plain loop"
                                   : "live",
             rays);
    double seconds = time_frames(bench, *screen, mode, plain_loop);
    bench_report(bench, name, seconds * 1e3, "ms", "");
    return seconds;
}

static void report_modes(bench *bench, sb_world *world, const screen *screen) {
    const int counts[] = {10, 100, 500, SB_LIVE_RAYS, 10000, 100000};
    double ratio = 0;
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        spray_until(bench, world, (uint64_t)counts[i]);
        double baked = report_frames(bench, screen, counts[i], SB_MODE_BAKED, false);
        if (counts[i] > SB_LIVE_RAYS)
            continue;
        report_frames(bench, screen, counts[i], SB_MODE_LIVE, false);
        ratio = report_frames(bench, screen, counts[i], SB_MODE_LIVE, true) / baked;
    }
    bench_report(bench, "full ring: plain loop / baked", ratio, "x", "100 or more");
}

// The world has 100,000 rays. Its frames take turns with those of one that has 100, so that both meet the same noise.
static void report_many_rays(bench *bench, const screen *many) {
    sb_world *world = scenes_alley(bench);
    screen few = scenes_open_screen(bench, world);
    spray_until(bench, world, 100);
    timing timings[2][3 * FRAMES];
    for (int i = 0; i < 3 * FRAMES; i++)
        timings[0][i] = draw(bench, &few), timings[1][i] = draw(bench, many);
    bench_report(bench, "baked: 100,000 rays / 100 rays",
                 median(timings[1], 3 * FRAMES).seconds / median(timings[0], 3 * FRAMES).seconds, "x", "1.1 or less");
    scenes_close_screen(bench, &few);
    sb_world_destroy(world);
}

static timing play(bench *bench, sb_world *world, sb_can *can, screen *screen, const sb_grip *grip) {
    screen->view.time = grip->time;
    bench_start(bench);
    bench_check(bench, sb_can_update(can, grip, &bench->error));
    bench_check(bench, sb_update(world, &bench->error));
    bench_check(bench, sb_render(screen->renderer, &screen->view, &bench->error));
    return bench_stop(bench);
}

// Each frame of spraying is followed by the same picture with no spraying, and with its paint dry.
static void report_spraying(bench *bench, sb_world *world, screen *screen) {
    sb_can *can;
    bench_check(bench, sb_can_create(world, &can, &bench->error));
    timing spraying[3 * RATE], idle[3 * RATE];
    double first = 0;
    for (int frame = 0; frame < 3 * RATE; frame++) {
        sb_grip grip = scenes_scribble((double)frame / RATE, 0);
        grip.cap = SB_CAP_FAT;
        spraying[frame] = play(bench, world, can, screen, &grip);
        first = frame < 3 ? fmax(first, spraying[frame].seconds) : first;
        screen->view.time = 1e9;
        idle[frame] = draw(bench, screen);
    }
    timing typical = median(spraying, 3 * RATE);
    bench_report(bench, "the frame of the first hit", first * 1e3, "ms", "250 or less");
    bench_report(bench, "spraying", typical.seconds * 1e3, "ms", bench->software ? "33 or less" : "2 or less");
    if (typical.gpu_seconds > 0)
        bench_report(bench, "spraying, GPU time", typical.gpu_seconds * 1e3, "ms", "");
    bench_report(bench, "spraying / not spraying", typical.seconds / median(idle, 3 * RATE).seconds, "x",
                 "1.25 or less");

    sb_event events[] = {sb_make_event(SB_OP_UNDO), sb_make_event(SB_OP_REDO)};
    sb_grip grip = scenes_scribble(3, 0);
    sb_can_dry(can);
    for (int frame = 0; frame < 3 * RATE; frame++, grip = scenes_scribble((double)frame / RATE + 3, 0))
        bench_check(bench, sb_can_update(can, &grip, &bench->error));
    bench_check(bench, sb_update(world, &bench->error));
    bench_report(bench, "undoing a stroke of 3 m", scenes_bake(bench, world, &events[0], 1).seconds * 1e3, "ms", "");
    bench_report(bench, "redoing it", scenes_bake(bench, world, &events[1], 1).seconds * 1e3, "ms", "");
    sb_can_destroy(can);
}

void bench_frames(bench *bench) {
    sb_world *world = scenes_alley(bench);
    screen screen = scenes_open_screen(bench, world);
    bench_check(bench, sb_warm_up(world, &bench->error));
    bench_report(bench, "unpainted", time_frames(bench, screen, SB_MODE_BAKED, false) * 1e3, "ms", "");
    report_spraying(bench, world, &screen);
    sb_reset(world);
    report_modes(bench, world, &screen);
    report_many_rays(bench, &screen);
    scenes_close_screen(bench, &screen);
    sb_world_destroy(world);
}
