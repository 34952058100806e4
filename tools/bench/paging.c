// A painting that is ten times the budget of video memory: a walk along it, and rays on pages that have left the pool.
#include "bench/scenes.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 4, FRAMES = 400, RAYS = 600 };

#define WALKING_SPEED (2.0f / 60) // metres a frame

static sb_event spray_at(float x, float y, float angle, uint32_t seed) {
    sb_event ray = sb_make_event(SB_OP_SPRAY);
    ray.from = (sb_vec3){x, y, 1}, ray.dir.z = -1;
    ray.angle = angle, ray.amount = 3 * tanf(angle / 57.3f) * tanf(angle / 57.3f), ray.grain = 0.3f;
    ray.color = sb_random_color(ray.seed = seed);
    return ray;
}

// Returns the wall's length.
static float paint_wall(bench *bench, sb_world *world, uint64_t budget) {
    sb_mesh sheet = scenes_sheet(bench, world, SIDE, 1, 0);
    int sheets = (int)ceil(10.0 * (double)budget / (2048.0 * 2048 * 11));
    for (int i = 0; i < sheets; i++)
        scenes_place(bench, world, sheet, (sb_vec3){(float)(SIDE * i), 0, 0});
    for (int x = 0; x < SIDE * sheets; x++)
        for (int y = 0; y < SIDE; y++) {
            sb_event ray = spray_at((float)x - 1.5f, (float)y - 1.5f, 38, (uint32_t)(SIDE * x + y));
            scenes_bake(bench, world, &ray, 1);
        }
    return (float)(SIDE * sheets);
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// It looks down the wall and at it, and turns round halfway.
static void report_walk(bench *bench, sb_world *world, float length) {
    screen screen = scenes_open_screen(bench, world);
    double seconds[FRAMES];
    int blurred = 0;
    for (int i = -30; i < FRAMES; i++) {
        float x = length / 2 + WALKING_SPEED * (FRAMES / 2.0f - fabsf((float)i - FRAMES / 2.0f));
        screen.view.eye = (sb_vec3){x, 0, 1.2f};
        screen.view.target = (sb_vec3){x + (i < FRAMES / 2 ? 1.0f : -1.0f), 0, 0};
        bench_start(bench);
        bench_check(bench, sb_update_for(world, 0.002, &bench->error));
        bench_check(bench, sb_render(screen.renderer, &screen.view, &bench->error));
        seconds[i < 0 ? 0 : i] = bench_stop(bench).seconds;
        blurred += i == FRAMES / 2 + blurred && sb_world_get_info(world)->streaming;
    }
    qsort(seconds, FRAMES, sizeof *seconds, compare_seconds);
    bench_report(bench, "a walk along it: the median frame", 1e3 * seconds[FRAMES / 2], "ms", "");
    bench_report(bench, "a walk along it: the worst frame", 1e3 * seconds[FRAMES - 1], "ms", "");
    bench_report(bench, "after turning round: frames until it is sharp", blurred, "frames", "30 or less");
    scenes_close_screen(bench, &screen);
}

static void report_rays(bench *bench, sb_world *world, const char *name, float first, float length) {
    sb_event rays[RAYS];
    for (uint32_t i = 0; i < RAYS; i++)
        rays[i] = spray_at(first + length * (float)fmod(i * 0.7548776662, 1),
                           3.6f * (float)fmod(i * 0.5698402910, 1) - 1.8f, 5.6f, i);
    if (length < SIDE)
        scenes_bake(bench, world, rays, RAYS);
    bench_report(bench, name, RAYS / scenes_bake(bench, world, rays, RAYS).seconds, "rays/s", "");
}

void bench_paging(bench *bench) {
    sb_world_def def = sb_make_world_def(sb_context_loader);
    def.paint_budget = bench->software ? SB_MIN_PAINT_BUDGET : def.paint_budget;
    sb_world *world;
    bench_check(bench, sb_world_create(&def, &world, &bench->error));
    float length = paint_wall(bench, world, def.paint_budget);
    const sb_world_info *info = sb_world_get_info(world);
    bench_report(bench, "a wall of paint, 4 m high", length, "m", "");
    bench_report(bench, "its video memory / the budget", (double)info->video_bytes / (double)def.paint_budget, "x",
                 "1 or less");
    bench_report(bench, "its compressed pages", (double)(info->stored_bytes + info->scratch_bytes) / 1e6, "MB", "");
    report_walk(bench, world, length);
    report_rays(bench, world, "scattered rays on pages that have left", -1.8f, length - 0.4f);
    report_rays(bench, world, "scattered rays on pages that have not", 0, 1);
    sb_world_destroy(world);
}
