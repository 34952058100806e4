// The benchmark: groups of measurements, and what they share. It uses the public API alone.
#pragma once

#include <cjson/cJSON.h>
#include <glad/gl.h>
#include <spraybake/spraybake.h>

typedef struct bench {
    GladGLContext gl;
    bool software, print_table;
    cJSON *figures; // of the group that is running
    GLuint timer;
    double started;
    sb_error error;
} bench;

// In the order that they run; NULL ends it.
extern const char *const bench_groups[];

// `only` is a group's place in that list, or -1 for all. It ends the program, saying why, if the engine fails.
void bench_run(int only, bool json);

void bench_memory(bench *bench);
void bench_paging(bench *bench);
void bench_rays(bench *bench);
void bench_anywhere(bench *bench);
void bench_growth(bench *bench);
void bench_caps(bench *bench);
void bench_frames(bench *bench);
void bench_files(bench *bench);
void bench_yard(bench *bench);
void bench_bodies(bench *bench);
void bench_together(bench *bench);

// The most memory that the process has held.
double bench_peak_megabytes(void);

// Ends the program if a call that was given `&bench->error` failed.
void bench_check(const bench *bench, sb_result result);
// The same for an allocation.
void *bench_have(void *memory);

// `aim` may be "".
void bench_report(bench *bench, const char *name, double value, const char *unit, const char *aim);

typedef struct timing {
    double seconds;     // on the wall, until the GPU has finished
    double gpu_seconds; // by its timer; 0 on a software renderer, whose timer misses compute shaders
} timing;

void bench_start(bench *bench);
timing bench_stop(bench *bench);
