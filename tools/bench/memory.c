// The alley's memory at the density that the game gives a GPU, bare and with paint on every object and all along the
// street. A software renderer's textures are in the process's own memory.
#include "bench/scenes.h"

#include "common/system.h"

#include <math.h>

#define MEGABYTE 1e6

double bench_peak_megabytes(void) {
    return system_peak_memory() / MEGABYTE;
}

static void stroke(bench *bench, sb_world *world, sb_vec3 from, sb_vec3 dir) {
    sb_event events[] = {sb_make_event(SB_OP_STROKE), sb_make_event(SB_OP_SPRAY)};
    events[1].from = from, events[1].dir = dir;
    events[1].angle = 60, events[1].amount = 20;
    events[1].color = sb_random_color((uint32_t)sb_world_get_info(world)->rays);
    scenes_bake(bench, world, events, 2);
}

// Even the skyline gets its canvas: the object is fetched to a clear spot, and sprayed on its first triangle.
static void reach_object(bench *bench, sb_world *world, sb_object object) {
    const sb_object_info *info = sb_object_get_info(world, object);
    const sb_geometry *geometry = info->geometry;
    sb_pose home = info->pose;
    sb_vec3 middle = {0, -500, 0};
    for (int i = 0; i < 3; i++) {
        const float *corner = &geometry->positions[3 * geometry->indices[i]];
        middle.x += corner[0] / 3, middle.y += corner[1] / 3, middle.z += corner[2] / 3;
    }
    const float *n = &geometry->normals[3 * geometry->indices[0]];
    bench_check(bench, sb_move(world, object, (sb_pose){{0, -500, 0}, {0, 0, 0, 1}}, &bench->error));
    stroke(bench, world, (sb_vec3){middle.x + n[0] / 20, middle.y + n[1] / 20, middle.z + n[2] / 20},
           (sb_vec3){-n[0], -n[1], -n[2]});
    bench_check(bench, sb_move(world, object, home, &bench->error));
}

void bench_memory(bench *bench) {
    bench_start(bench);
    sb_world *world = scenes_built_in(bench, "alley", 2 * SCENES_DENSITY);
    screen screen = scenes_open_screen(bench, world);
    bench_report(bench, "loading the alley and drawing a frame", bench_stop(bench).seconds, "s", "3 or less");
    bench_check(bench, sb_warm_up(world, &bench->error));
    bench_report(bench, "the process at the start", bench_peak_megabytes(), "MB", "400 or less");

    for (uint32_t i = 0; i < sb_object_count(world); i++)
        reach_object(bench, world, sb_object_at(world, i));
    for (int z = -9; z <= 9; z += 2)
        for (int side = -1; side <= 1; side++)
            stroke(bench, world, (sb_vec3){0, 1.7f, (float)z}, (sb_vec3){(float)side, side ? 0 : -1, 0});
    bench_check(bench, sb_render(screen.renderer, &screen.view, &bench->error));
    const sb_world_info *info = sb_world_get_info(world);
    bench_report(bench, "painted all over: video memory", (double)info->video_bytes / MEGABYTE, "MB", "537 or less");
    bench_report(bench, "painted all over: compressed pages", (double)info->stored_bytes / MEGABYTE, "MB", "");
    bench_report(bench, "painted all over: the scratch file", (double)info->scratch_bytes / MEGABYTE, "MB", "");
    bench_report(bench, "painted all over: the process", bench_peak_megabytes(), "MB", "2000 or less");
    scenes_close_screen(bench, &screen);
    sb_world_destroy(world);
}
