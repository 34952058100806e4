// What each cap costs, sprayed frame by frame on the alley's brick wall.
#include "bench/scenes.h"

#include "common/assets.h"

#include <stdio.h>
#include <stdlib.h>

enum { RATE = 60, SECONDS = 4, SPLATS = 20 };

typedef struct usage {
    const char *name;
    sb_cap cap;
    sb_finish finish;
    float pressure;
    bool held; // still, so that it drips
} usage;

static void report_usage(bench *bench, sb_world *world, usage usage) {
    sb_can *can;
    bench_check(bench, sb_can_create(world, &can, &bench->error));
    uint64_t rays_before = 0;
    // The first second builds shaders and canvases.
    for (int frame = 0; frame < (1 + SECONDS) * RATE; frame++) {
        if (frame == RATE) {
            rays_before = sb_world_get_info(world)->rays;
            bench_start(bench);
        }
        sb_grip grip = scenes_scribble((double)frame / RATE, 0);
        grip.cap = usage.cap, grip.finish = usage.finish, grip.pressure = usage.pressure;
        if (usage.held)
            grip.nozzle = scenes_scribble(0, 0).nozzle;
        bench_check(bench, sb_can_update(can, &grip, &bench->error));
        bench_check(bench, sb_update(world, &bench->error));
    }
    double seconds = bench_stop(bench).seconds, rays = (double)(sb_world_get_info(world)->rays - rays_before);
    char note[64];
    snprintf(note, sizeof note, "(%.1f rays)", rays / (SECONDS * RATE));
    bench_report(bench, usage.name, seconds / (SECONDS * RATE) * 1e3, "ms/frame", note);
    sb_can_destroy(can);
}

static void report_splat(bench *bench, sb_world *world) {
    sb_event splat = sb_make_event(SB_OP_SPLAT);
    splat.from = (sb_vec3){-1, 1.6f, 0};
    splat.dir.x = -1;
    splat.angle = 20;
    double seconds = 0;
    for (; splat.seed < SPLATS; splat.seed++)
        seconds += scenes_bake(bench, world, &splat, 1).seconds;
    bench_report(bench, "a splat 0.7 m across", seconds / SPLATS * 1e3, "ms", "");
}

static void hold_up_stencil(bench *bench, sb_world *world) {
    static uint8_t png[1 << 20];
    char *path = bench_have(assets_path("stencils/halftone.png"));
    FILE *file = fopen(path, "rb");
    sb_event events[] = {sb_make_event(SB_OP_IMAGE), sb_make_event(SB_OP_STENCIL)};
    events[0].png = png;
    events[0].png_size = file ? fread(png, 1, sizeof png, file) : 0;
    events[0].image = events[1].image = 1;
    events[1].pose = (sb_pose){{-1.99f, 1.6f, 0}, {0, 1, 0, 1}};
    events[1].width = events[1].height = 4;
    scenes_bake(bench, world, events, 2);
    if (file)
        fclose(file);
    free(path);
}

void bench_caps(bench *bench) {
    static const usage usages[] = {
        {"skinny", SB_CAP_SKINNY, SB_FINISH_MATTE, 1, false},
        {"medium", SB_CAP_MEDIUM, SB_FINISH_MATTE, 1, false},
        {"fat", SB_CAP_FAT, SB_FINISH_MATTE, 1, false},
        {"calligraphy", SB_CAP_CALLIGRAPHY, SB_FINISH_MATTE, 1, false},
        {"fat, spitting", SB_CAP_FAT, SB_FINISH_MATTE, 0.2f, false},
        {"fat, buff", SB_CAP_FAT, SB_FINISH_BUFF, 1, false},
        {"medium, held still and dripping", SB_CAP_MEDIUM, SB_FINISH_MATTE, 1, true},
    };
    sb_world *world = scenes_alley(bench);
    bench_check(bench, sb_warm_up(world, &bench->error));
    for (size_t i = 0; i < sizeof usages / sizeof *usages; i++)
        report_usage(bench, world, usages[i]);
    report_splat(bench, world);
    hold_up_stencil(bench, world);
    report_usage(bench, world, (usage){"fat, through a stencil", SB_CAP_FAT, SB_FINISH_MATTE, 1, false});
    sb_reset(world);
    report_usage(bench, world, (usage){"fat, chrome", SB_CAP_FAT, SB_FINISH_CHROME, 1, false});
    sb_world_destroy(world);
}
