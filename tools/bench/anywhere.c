// Rays as a game makes them: scattered over a level, into foliage, over many small objects, and with a score kept.
#include "bench/scenes.h"

#include <math.h>
#include <stdlib.h>

enum { LAPS = 3, SCATTERED = 600, BUSH_RAYS = 40, BUSH_TURN = 20, CARDS_ACROSS = 32, SCORED_RAYS = 100 };

// An even spread from -1 to 1 that is the same on every machine. Each `axis`, up to 5, has its own.
static float spread_of(int index, int axis) {
    static const double primes[] = {2, 3, 5, 7, 11, 13};
    return (float)(2 * fmod(index * sqrt(primes[axis]), 1) - 1);
}

// The first lap builds the shaders and takes the pages.
static double seconds_each(bench *bench, sb_world *world, const sb_event *rays, int count) {
    double best = INFINITY;
    scenes_bake(bench, world, rays, count);
    for (int i = 0; i < LAPS; i++)
        best = fmin(best, scenes_bake(bench, world, rays, count).seconds);
    return best / count;
}

// Each ray starts a metre from wherever a look from the middle of the alley lands.
static void report_scattered(bench *bench, const char *name, sb_op op) {
    sb_world *world = scenes_alley(bench);
    sb_event *rays = bench_have(calloc(SCATTERED, sizeof *rays));
    for (int i = 0, found = 0; found < SCATTERED; i++) {
        sb_vec3 eye = {0, 1.6f, 8 * spread_of(i, 0)}, look = {spread_of(i, 1), spread_of(i, 2), spread_of(i, 3)};
        sb_hit hit = sb_raycast(world, eye, look, 6, (sb_object){0});
        if (!hit.object.id || hit.distance < 1)
            continue;
        float along = (hit.distance - 1) / sqrtf(look.x * look.x + look.y * look.y + look.z * look.z);
        sb_event *ray = &rays[found++];
        *ray = sb_make_event(op);
        ray->from = (sb_vec3){eye.x + look.x * along, eye.y + look.y * along, eye.z + look.z * along};
        ray->dir = look;
        ray->angle = op == SB_OP_SPLAT ? 12 : 6;
        ray->color = sb_random_color(ray->seed = (uint32_t)i);
    }
    bench_report(bench, name, 1 / seconds_each(bench, world, rays, SCATTERED), "rays/s",
                 bench->software || op == SB_OP_SPLAT ? "" : "50,000 or more");
    free(rays);
    sb_world_destroy(world);
}

// One mesh of loose leaves, 4 cm long, in a cube of a metre.
static sb_world *make_bush(bench *bench, int leaves) {
    sb_vec3 *corners = bench_have(calloc((size_t)leaves, 3 * sizeof *corners));
    uint32_t *indices = bench_have(calloc((size_t)leaves, 3 * sizeof *indices));
    for (int i = 0; i < 3 * leaves; i++) {
        int leaf = i / 3;
        corners[i] = (sb_vec3){0.5f * spread_of(leaf, 0) + 0.02f * spread_of(i * i, 3),
                               0.5f * spread_of(leaf, 1) + 0.02f * spread_of(i * i, 4),
                               0.5f * spread_of(leaf, 2) + 0.02f * spread_of(i * i, 5)};
        indices[i] = (uint32_t)i;
    }
    sb_world *world = scenes_empty(bench, 0);
    sb_mesh_def def = sb_make_mesh_def(&corners->x, 3 * (uint32_t)leaves, indices, (uint32_t)leaves);
    def.double_sided = true;
    sb_mesh mesh;
    bench_check(bench, sb_mesh_add(world, &def, &mesh, &bench->error));
    scenes_place(bench, world, mesh, (sb_vec3){0});
    free(corners);
    free(indices);
    return world;
}

// The two bushes take turns, so that both meet the same noise.
static void report_bush(bench *bench) {
    sb_event rays[BUSH_RAYS];
    for (int i = 0; i < BUSH_RAYS; i++) {
        rays[i] = sb_make_event(SB_OP_SPRAY);
        rays[i].from = (sb_vec3){0.2f * spread_of(i, 0), 0.2f * spread_of(i, 1), 1};
        rays[i].dir.z = -1;
    }
    sb_world *small = make_bush(bench, 1500), *large = make_bush(bench, 15000);
    double few = 0, many = 0;
    scenes_bake(bench, small, rays, BUSH_RAYS);
    scenes_bake(bench, large, rays, BUSH_RAYS);
    for (int i = 0; i < LAPS * BUSH_RAYS; i += BUSH_TURN) {
        few += scenes_bake(bench, small, rays + i % BUSH_RAYS, BUSH_TURN).seconds;
        many += scenes_bake(bench, large, rays + i % BUSH_RAYS, BUSH_TURN).seconds;
    }
    bench_report(bench, "a bush of 15,000 leaves", LAPS * BUSH_RAYS / many, "rays/s", "");
    bench_report(bench, "10x the leaves", many / few, "x", "12 or less");
    sb_world_destroy(small);
    sb_world_destroy(large);
}

static void report_cards(bench *bench) {
    sb_world *world = scenes_empty(bench, 0);
    sb_mesh card = scenes_sheet(bench, world, 0.1f, 1, 0);
    for (int y = 0; y < CARDS_ACROSS; y++)
        for (int x = 0; x < CARDS_ACROSS; x++)
            scenes_place(bench, world, card,
                         (sb_vec3){0.09f * (float)x - 1.4f, 0.09f * (float)y - 1.4f, 0.2f * spread_of(x + 7 * y, 0)});
    sb_event ray = sb_make_event(SB_OP_SPRAY);
    ray.from.z = 2.5f, ray.dir.z = -1, ray.angle = 45;
    bench_report(bench, "a wide ray on 1,024 cards", 1e3 * seconds_each(bench, world, &ray, 1), "ms", "");

    double longest = 0;
    for (int i = 0; i < LAPS; i++)
        bench_check(bench, sb_apply(world, &ray, &bench->error));
    while (sb_world_get_info(world)->unbaked > 0) {
        bench_start(bench);
        bench_check(bench, sb_update_for(world, 0.005, &bench->error));
        longest = fmax(longest, bench_stop(bench).seconds);
    }
    bench_report(bench, "the same in updates of 5 ms: the longest", 1e3 * longest, "ms", "10 or less");
    sb_world_destroy(world);
}

static void report_score(bench *bench) {
    sb_world *world = scenes_empty(bench, 4096);
    sb_object floor = scenes_place(bench, world, scenes_sheet(bench, world, 8, 1, 0), (sb_vec3){0});
    for (int lap = 0; lap < 2; lap++) {
        bench_start(bench);
        for (int i = 0; i < SCORED_RAYS; i++) {
            sb_vec3 from = {3 * spread_of(i, 0), 3 * spread_of(i, 1), 0.5f};
            float share;
            bench_check(bench, sb_spray(world, from, (sb_vec3){0, 0, -1}, 0xff0000, 12, 0.1f, &bench->error));
            bench_check(bench, sb_coverage(world, floor, 0xff0000, 0.1f, &share, &bench->error));
        }
        double seconds = bench_stop(bench).seconds;
        if (lap == 1)
            bench_report(bench, "a ray, then the coverage of 4096 x 4096 texels", 1e3 * seconds / SCORED_RAYS, "ms",
                         "");
    }
    sb_world_destroy(world);
}

static void report_dab(bench *bench) {
    sb_world *world = scenes_empty(bench, 20480);
    scenes_place(bench, world, scenes_sheet(bench, world, 20, 1, 0), (sb_vec3){0});
    bench_check(bench, sb_spray(world, (sb_vec3){0, 0, 0.25f}, (sb_vec3){0, 0, -1}, 0, 11.3f, 0.1f, &bench->error));
    bench_check(bench, sb_update(world, &bench->error));
    bench_report(bench, "a 10 cm dab on a 20 m wall at 1 mm", (double)sb_world_get_info(world)->paint_bytes / 1e6, "MB",
                 "1 or less");
    sb_world_destroy(world);
}

void bench_anywhere(bench *bench) {
    report_scattered(bench, "sprays scattered over the alley", SB_OP_SPRAY);
    report_scattered(bench, "splats scattered over the alley", SB_OP_SPLAT);
    report_bush(bench);
    report_cards(bench);
    report_score(bench);
    report_dab(bench);
}
