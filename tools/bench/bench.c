#include "bench/bench.h"

#include "cli/console.h"
#include "common/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

const char *const bench_groups[] = {"memory", "paging", "rays", "anywhere", "growth",   "caps",
                                    "frames", "files",  "yard", "bodies",   "together", NULL};
static void (*const runs[])(bench *) = {bench_memory, bench_paging, bench_rays,    bench_anywhere,
                                        bench_growth, bench_caps,   bench_frames,  bench_files,
                                        bench_yard,   bench_bodies, bench_together};

void bench_check(const bench *bench, sb_result result) {
    if (result == SB_OK)
        return;
    console_say("%s", bench->error.message);
    exit(EXIT_FAILURE);
}

void *bench_have(void *memory) {
    if (memory)
        return memory;
    console_say("out of memory");
    exit(EXIT_FAILURE);
}

void bench_report(bench *bench, const char *name, double value, const char *unit, const char *aim) {
    cJSON *figure = bench_have(cJSON_AddObjectToObject(bench->figures, name));
    bench_have(cJSON_AddNumberToObject(figure, "value", value));
    bench_have(cJSON_AddStringToObject(figure, "unit", unit));
    if (*aim)
        bench_have(cJSON_AddStringToObject(figure, "aim", aim));
    if (!bench->print_table)
        return;
    printf("  %-52s %10.*f %-8s %s\n", name, value >= 100 ? 0 : value >= 10 ? 1 : 2, value, unit, aim);
    fflush(stdout);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void bench_start(bench *bench) {
    bench->gl.Finish();
    if (!bench->software)
        bench->gl.BeginQuery(GL_TIME_ELAPSED, bench->timer);
    bench->started = now();
}

timing bench_stop(bench *bench) {
    const GladGLContext *gl = &bench->gl;
    GLuint64 nanoseconds = 0;
    if (!bench->software) {
        gl->EndQuery(GL_TIME_ELAPSED);
        gl->GetQueryObjectui64v(bench->timer, GL_QUERY_RESULT, &nanoseconds);
    }
    gl->Finish();
    return (timing){now() - bench->started, (double)nanoseconds * 1e-9};
}

static void name_renderer(bench *bench, cJSON *report, bool print) {
    sb_world_def def = sb_make_world_def(sb_context_loader);
    sb_world *world;
    bench_check(bench, sb_world_create(&def, &world, &bench->error));
    const sb_world_info *info = sb_world_get_info(world);
    bench->software = info->software;
    bench_have(cJSON_AddStringToObject(report, "renderer", info->gl_renderer));
    bench_have(cJSON_AddBoolToObject(report, "software", info->software));
    if (print)
        printf("%s%s\n", info->gl_renderer, info->software ? ": a software renderer; these are not a GPU's times" : "");
    sb_world_destroy(world);
}

// The report has the renderer's name and the group's figures.
static cJSON *run_group(int group, bool print_table, bool first) {
    bench bench = {.print_table = print_table};
    cJSON *report = bench_have(cJSON_CreateObject());
    sb_context *context;
    bench_check(&bench, sb_context_create(false, &context, &bench.error));
    gladLoadGLContext(&bench.gl, sb_context_loader);
    bench.gl.GenQueries(1, &bench.timer);
    name_renderer(&bench, report, print_table && first);
    if (print_table)
        printf("\n%s\n", bench_groups[group]);
    bench.figures = bench_have(cJSON_AddObjectToObject(report, bench_groups[group]));
    runs[group](&bench);
    sb_context_destroy(context);
    return report;
}

typedef struct group_run {
    int group;
    bool print_table, first;
} group_run;

static bool print_group(void *user, char *text, size_t size) {
    const group_run *run = user;
    cJSON *report = run_group(run->group, run->print_table, run->first);
    bool printed = cJSON_PrintPreallocated(report, text, (int)size, false);
    cJSON_Delete(report);
    return printed;
}

// A driver keeps memory that it once needed, so each group gets a process of its own, whose peak is its own too.
static cJSON *run_group_in_child(int group, bool print_table, bool first) {
    static char text[1 << 16];
    group_run run = {group, print_table, first};
    cJSON *report = process_run_apart(print_group, &run, text, sizeof text) ? cJSON_Parse(text) : NULL;
    if (!report) {
        console_say("the group %s did not finish", bench_groups[group]);
        exit(EXIT_FAILURE);
    }
    return report;
}

void bench_run(int only, bool json) {
    cJSON *report = NULL;
    int count = sizeof runs / sizeof *runs, group = only < 0 ? 0 : only;
    do {
        if (json)
            console_progress("Measuring", (double)group / count);
        cJSON *part = run_group_in_child(group, !json, !report);
        if (report) {
            cJSON_AddItemToObjectCS(report, bench_groups[group], cJSON_DetachItemFromObject(part, bench_groups[group]));
            cJSON_Delete(part);
        } else {
            report = part;
        }
    } while (only < 0 && ++group < count);
    if (json) {
        console_progress("Measuring", 1);
        char *text = bench_have(cJSON_Print(report));
        puts(text);
        cJSON_free(text);
    }
    cJSON_Delete(report);
}
