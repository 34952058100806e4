// Writing PNGs, exporting, and opening a long painting again. Its files go to a temporary folder.
#include "bench/scenes.h"

#include "common/system.h"

#include <math.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

enum { HOUR = 3600, RATE = 30 };

typedef struct path {
    char text[4200];
} path;

static path path_in(const char *folder, const char *name) {
    path made;
    snprintf(made.text, sizeof made.text, "%.4096s/%s", folder, name);
    return made;
}

// Two seconds of spraying, then two of rest, moving along the west wall.
static void record_an_hour(bench *bench, sb_world *world, const char *file) {
    sb_recorder *recorder;
    sb_can *can;
    bench_check(bench, sb_recorder_open_with_settings(file, "alley-1", 0, NULL, &recorder, &bench->error));
    bench_check(bench, sb_can_create(world, &can, &bench->error));
    sb_listen(world, sb_recorder_add, recorder);
    for (int frame = 0; frame < HOUR * RATE; frame++) {
        int stroke = frame / (4 * RATE);
        sb_grip grip = scenes_scribble((double)frame / RATE, 14.0f * (float)frame / (HOUR * RATE) - 7);
        grip.pressure = frame % (4 * RATE) < 2 * RATE ? 1 : 0;
        grip.cap = (sb_cap)(stroke % 4);
        bench_check(bench, sb_can_update(can, &grip, &bench->error));
        if (frame % RATE == 0)
            bench_check(bench, sb_recorder_flush(recorder, &bench->error));
    }
    sb_listen(world, NULL, NULL);
    sb_can_destroy(can);
    bench_check(bench, sb_recorder_close(recorder, &bench->error));
}

static sb_world *report_reopening(bench *bench, const char *folder) {
    path recording = path_in(folder, "hour.jsonl"), cache = path_in(folder, "cache");
    sb_world *world = scenes_alley(bench);
    record_an_hour(bench, world, recording.text);
    bench_report(bench, "an hour's painting", (double)sb_world_get_info(world)->rays, "rays", "");
    bench_report(bench, "baking it", scenes_bake(bench, world, NULL, 0).seconds, "s", "");
    bench_start(bench);
    bench_check(bench, sb_cache_save(world, cache.text, &bench->error));
    bench_report(bench, "saving its cache", bench_stop(bench).seconds, "s", "");
    sb_world_destroy(world);

    bench_start(bench);
    sb_replay *replay;
    world = scenes_alley(bench);
    bench_check(bench, sb_replay_open(recording.text, &replay, &bench->error));
    bench_check(bench, sb_replay_seek(replay, world, INFINITY, false, &bench->error));
    bench_check(bench, sb_cache_load(world, cache.text, &bench->error));
    bench_check(bench, sb_update(world, &bench->error));
    screen screen = scenes_open_screen(bench, world);
    bench_report(bench, "opening it from the cache, to the first frame", bench_stop(bench).seconds, "s", "5 or less");
    scenes_close_screen(bench, &screen);
    sb_replay_close(replay);
    sb_event undo = sb_make_event(SB_OP_UNDO);
    bench_report(bench, "undoing then, with no saved tiles", scenes_bake(bench, world, &undo, 1).seconds, "s", "");
    return world;
}

static void report_export(bench *bench, sb_world *world, const char *folder) {
    sb_export *job;
    bench_start(bench);
    bench_check(bench, sb_export_begin_with(world, path_in(folder, "export").text, NULL, &job, &bench->error));
    double longest = bench_stop(bench).seconds, total = longest;
    for (float progress = 0; progress < 1;) {
        bench_start(bench);
        bench_check(bench, sb_export_step(job, false, &progress, &bench->error));
        double step = bench_stop(bench).seconds;
        longest = fmax(longest, step);
        bench_start(bench);
        if (progress < 1)
            bench_check(bench, sb_export_step(job, true, &progress, &bench->error));
        total += step + bench_stop(bench).seconds;
    }
    sb_export_end(job);
    bench_report(bench, "exporting it", total, "s", "");
    bench_report(bench, "the export's longest step", longest * 1e3, "ms", "250 or less");
}

// Debian's libstb is built with stb's own compressor.
static void report_png(bench *bench, sb_world *world, const char *folder) {
    sb_object wall = sb_raycast(world, (sb_vec3){-1.9f, 1.6f, 0}, (sb_vec3){-1, 0, 0}, 1, (sb_object){0}).object;
    const sb_object_info *info = sb_object_get_info(world, wall);
    size_t count = (size_t)info->width * (size_t)info->height * 4;
    uint16_t *texels = bench_have(calloc(count, sizeof *texels));
    uint8_t *pixels = bench_have(malloc(count));
    bench_check(bench, sb_read_canvas(world, wall, texels, &bench->error));
    for (size_t i = 0; i < count; i++)
        pixels[i] = (uint8_t)(texels[i] >> 8);
    path file = path_in(folder, "wall.png");
    double ours = INFINITY, theirs = INFINITY;
    for (int i = 0; i < 3; i++) {
        bench_start(bench);
        stbi_write_png(file.text, info->width, info->height, 4, pixels, 0);
        theirs = fmin(theirs, bench_stop(bench).seconds);
        bench_start(bench);
        bench_check(bench, sb_write_png(file.text, pixels, info->width, info->height, 4, &bench->error));
        ours = fmin(ours, bench_stop(bench).seconds);
    }
    bench_report(bench, "one wall's PNG", ours * 1e3, "ms", "");
    bench_report(bench, "stb's default / that", theirs / ours, "x", "5 or more");
    free(texels);
    free(pixels);
}

static void remove_entry(void *folder, const char *name) {
    path entry = path_in(folder, name);
    system_list(entry.text, remove_entry, entry.text);
    system_remove(entry.text);
}

void bench_files(bench *bench) {
    path folder;
    if (!system_make_temporary_folder(folder.text)) {
        snprintf(bench->error.message, sizeof bench->error.message, "no temporary folder can be made");
        bench_check(bench, SB_ERROR_IO);
    }
    sb_world *world = report_reopening(bench, folder.text);
    report_export(bench, world, folder.text);
    report_png(bench, world, folder.text);
    sb_world_destroy(world);
    system_list(folder.text, remove_entry, folder.text);
    system_remove(folder.text);
}
