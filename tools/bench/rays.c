// What a ray costs, and how that grows with what lies outside its cone.
#include "bench/scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RAYS = 1500, REPEATS = 5, CLUTTER = 2000 };

typedef struct wall {
    float side;
    int size;
    uint32_t cells;
    float bulge;
    bool screened, cluttered;
} wall;

static sb_world *build(bench *bench, wall wall) {
    sb_world *world = scenes_empty(bench, wall.size);
    scenes_place(bench, world, scenes_sheet(bench, world, wall.side, wall.cells, wall.bulge), (sb_vec3){0});
    sb_mesh card = scenes_sheet(bench, world, 0.2f, 1, 0);
    for (int i = 0; wall.cluttered && i < CLUTTER; i++)
        scenes_place(bench, world, card, (sb_vec3){(float)(3 + i % 50), floorf((float)i / 50), 1});
    if (wall.screened)
        scenes_place(bench, world, scenes_sheet(bench, world, 1, 1, 0), (sb_vec3){0, 0, 0.1f});
    return world;
}

// A nozzle that weaves over 1.6 m square. At 512 texels a metre its rays are 100 texels across.
static sb_event *weave(int count) {
    sb_event *rays = bench_have(calloc((size_t)count, sizeof *rays));
    for (int i = 0; i < count; i++) {
        float along = (float)(i % RAYS) / RAYS;
        rays[i] = sb_make_event(SB_OP_SPRAY);
        rays[i].from = (sb_vec3){0.8f * sinf(40 * along), 1.6f * along - 0.8f, 0.4f};
        rays[i].dir.z = -1;
        rays[i].angle = 13.7f;
        rays[i].color = sb_random_color((uint32_t)i / 100);
    }
    return rays;
}

// The best of several, after one that builds the shaders and the canvas.
static timing best_bake(bench *bench, sb_world *world, const sb_event *rays, int count) {
    timing best = {INFINITY, 0};
    scenes_bake(bench, world, rays, count);
    for (int i = 0; i < REPEATS; i++) {
        timing taken = scenes_bake(bench, world, rays, count);
        best = taken.seconds < best.seconds ? taken : best;
    }
    return (timing){best.seconds / count, best.gpu_seconds / count};
}

static timing time_ray(bench *bench, wall wall) {
    sb_world *world = build(bench, wall);
    sb_event *rays = weave(RAYS);
    timing each = best_bake(bench, world, rays, RAYS);
    free(rays);
    sb_world_destroy(world);
    return each;
}

static void report_rate(bench *bench, const char *name, wall wall) {
    timing each = time_ray(bench, wall);
    bench_report(bench, name, 1 / each.seconds, "rays/s", bench->software ? "" : "300,000 or more");
    char gpu_name[100];
    snprintf(gpu_name, sizeof gpu_name, "%s, GPU time", name);
    if (each.gpu_seconds > 0)
        bench_report(bench, gpu_name, each.gpu_seconds * 1e6, "us", "");
}

void bench_rays(bench *bench) {
    const wall plain = {.side = 4, .size = 2048, .cells = 1};
    report_rate(bench, "wall", plain);
    report_rate(bench, "wall behind a card", (wall){.side = 4, .size = 2048, .cells = 1, .screened = true});
    report_rate(bench, "waves of 252,050 triangles", (wall){.side = 4, .size = 2048, .cells = 355, .bulge = 0.03f});

    sb_world *world = build(bench, plain);
    sb_event *ray = weave(1);
    double alone = best_bake(bench, world, ray, 1).seconds;
    ray->from = (sb_vec3){0, 0, 2};
    ray->angle = 60;
    double whole = best_bake(bench, world, ray, 1).seconds;
    bench_report(bench, "one ray alone, with its mipmaps", alone * 1e3, "ms", "");
    bench_report(bench, "one ray over the whole canvas", whole * 1e3, "ms", "");
    bench_report(bench, "whole canvas / one ray alone", whole / alone, "x", "50 or more");
    free(ray);
    sb_world_destroy(world);
}

// The two take turns, so that both meet the same noise.
static void report_growth(bench *bench, const char *name, wall small, wall large) {
    sb_world *worlds[] = {build(bench, small), build(bench, large)};
    sb_event *rays = weave(RAYS);
    double best[] = {INFINITY, INFINITY};
    for (int i = 0; i < 2 * (1 + REPEATS); i++)
        best[i % 2] = fmin(best[i % 2], scenes_bake(bench, worlds[i % 2], rays, RAYS).seconds);
    bench_report(bench, name, best[1] / best[0], "x", "1.3 or less");
    free(rays);
    sb_world_destroy(worlds[0]);
    sb_world_destroy(worlds[1]);
}

void bench_growth(bench *bench) {
    const wall small = {.side = 2, .size = 1024, .cells = 1};
    report_growth(bench, "16x the texels", small, (wall){.side = 8, .size = 4096, .cells = 1});
    report_growth(bench, "16x the triangles", (wall){.side = 2, .size = 1024, .cells = 175},
                  (wall){.side = 8, .size = 4096, .cells = 700});
    report_growth(bench, "2,000 more objects", small, (wall){.side = 2, .size = 1024, .cells = 1, .cluttered = true});

    sb_world *world = build(bench, small);
    sb_event *rays = weave(10 * RAYS);
    scenes_bake(bench, world, rays, RAYS);
    double bytes = (double)sb_world_get_info(world)->paint_bytes, few = INFINITY, many = INFINITY;
    for (int i = 0; i < REPEATS; i++) {
        few = fmin(few, scenes_bake(bench, world, rays, RAYS).seconds);
        many = fmin(many, scenes_bake(bench, world, rays, 10 * RAYS).seconds);
    }
    bench_report(bench, "10x the rays: time", many / few, "x", "about 10");
    bench_report(bench, "10x the rays: paint memory", (double)sb_world_get_info(world)->paint_bytes / bytes, "x", "1");
    free(rays);
    sb_world_destroy(world);
}
