// `inspect`: what painting a scene would take, object by object. It needs no OpenGL.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/session.h"

#include <cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MEGABYTE 1e6
#define WIDEST_NAME 40 // longer names push their own row out, not the whole table

typedef struct totals {
    uint64_t triangles, bytes;
    double area;
    int name_width;
} totals;

static const sb_object_info *info_at(const sb_world *world, uint32_t index) {
    return sb_object_get_info(world, sb_object_at(world, index));
}

static int character_count(const char *text) {
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

static totals totals_of(const sb_world *world) {
    totals sum = {.name_width = character_count("object")};
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        const sb_object_info *info = info_at(world, i);
        int width = character_count(info->name);
        sum.triangles += info->geometry->triangle_count;
        sum.bytes += info->canvas_bytes;
        sum.area += info->area;
        sum.name_width = width > sum.name_width && width <= WIDEST_NAME ? width : sum.name_width;
    }
    return sum;
}

static const char *uv_origin(const sb_object_info *info) {
    return info->uvs_kept ? "kept" : "generated";
}

static bool print_row(const sb_object_info *info, int name_width) {
    char *name = strdup(info->name), canvas[32];
    if (!name)
        return false;
    console_tame(name);
    snprintf(canvas, sizeof canvas, "%dx%d", info->width, info->height);
    int padded = name_width + (int)strlen(name) - character_count(name);
    printf("%-*s %10" PRIu32 " %10.4g %10s %4.0f%% %8.2f  %s%s%s\n", padded, name, info->geometry->triangle_count,
           info->area, canvas, info->used * 100, (double)info->canvas_bytes / MEGABYTE, uv_origin(info),
           *info->uv_note ? ": " : "", info->uv_note);
    free(name);
    return true;
}

static bool print_clips(const sb_world *world) {
    if (sb_clip_count(world) > 0)
        puts("\nclip    seconds  name");
    for (uint32_t i = 0; i < sb_clip_count(world); i++) {
        char *name = strdup(sb_clip_at(world, i).name);
        if (!name)
            return false;
        console_tame(name);
        printf("%4" PRIu32 " %10.3f  %s\n", i, sb_clip_at(world, i).duration, name);
        free(name);
    }
    return true;
}

// They were printed as they came, but a long table pushes those lines out of sight.
static void print_warnings(const cJSON *warnings) {
    const cJSON *warning;
    if (cJSON_GetArraySize(warnings) > 0)
        puts("\nWarnings:");
    cJSON_ArrayForEach(warning, warnings) printf("  %s\n", warning->valuestring);
}

static bool print_table(const session *session) {
    const sb_world *world = session->world;
    totals sum = totals_of(world);
    uint32_t count = sb_object_count(world);
    printf("%-*s  triangles    area m²     canvas  used       MB  paint UVs\n", sum.name_width, "object");
    for (uint32_t i = 0; i < count; i++)
        if (!print_row(info_at(world, i), sum.name_width))
            return false;
    printf("\n%" PRIu32 " object%s, %" PRIu64 " triangles, %.4g m²; %.1f MB if painted all over", count,
           count == 1 ? "" : "s", sum.triangles, sum.area, (double)sum.bytes / MEGABYTE);
    if (session->options->level.texture_size == 0)
        printf(" at %.4g texels a metre", sb_world_get_info(world)->density);
    putchar('\n');
    if (!print_clips(world))
        return false;
    print_warnings(session->warnings);
    return true;
}

// Without the digits that widening a float makes up.
static bool add_measure(cJSON *json, const char *name, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", value);
    return cJSON_AddNumberToObject(json, name, strtod(text, NULL));
}

static bool add_object(cJSON *list, const sb_object_info *info) {
    cJSON *json = cJSON_CreateObject();
    return cJSON_AddItemToArray(list, json) && cJSON_AddStringToObject(json, "name", info->name) &&
           cJSON_AddBoolToObject(json, "prop", info->prop) &&
           cJSON_AddNumberToObject(json, "triangles", info->geometry->triangle_count) &&
           add_measure(json, "area", info->area) && cJSON_AddStringToObject(json, "uv", uv_origin(info)) &&
           cJSON_AddStringToObject(json, "uv_note", info->uv_note) &&
           cJSON_AddNumberToObject(json, "width", info->width) &&
           cJSON_AddNumberToObject(json, "height", info->height) && add_measure(json, "used", info->used) &&
           cJSON_AddNumberToObject(json, "bytes", (double)info->canvas_bytes);
}

static bool add_clips(cJSON *json, const sb_world *world) {
    cJSON *list = cJSON_AddArrayToObject(json, "clips");
    bool whole = list != NULL;
    for (uint32_t i = 0; whole && i < sb_clip_count(world); i++) {
        cJSON *clip = cJSON_CreateObject();
        whole = cJSON_AddItemToArray(list, clip) && cJSON_AddStringToObject(clip, "name", sb_clip_at(world, i).name) &&
                add_measure(clip, "duration", sb_clip_at(world, i).duration);
    }
    return whole;
}

static bool print_json(const session *session) {
    const sb_world *world = session->world;
    totals sum = totals_of(world);
    char fingerprint[17];
    snprintf(fingerprint, sizeof fingerprint, "%016" PRIx64, sb_world_get_info(world)->fingerprint);
    cJSON *json = cJSON_CreateObject();
    bool whole = cJSON_AddStringToObject(json, "fingerprint", fingerprint) &&
                 add_measure(json, "density", sb_world_get_info(world)->density) &&
                 cJSON_AddNumberToObject(json, "triangles", (double)sum.triangles) &&
                 add_measure(json, "area", sum.area) && cJSON_AddNumberToObject(json, "bytes", (double)sum.bytes);
    cJSON *list = cJSON_AddArrayToObject(json, "objects");
    for (uint32_t i = 0; whole && list && i < sb_object_count(world); i++)
        whole = add_object(list, info_at(world, i));
    whole = whole && add_clips(json, world) && cJSON_AddItemReferenceToObject(json, "warnings", session->warnings);
    char *text = whole && list ? cJSON_Print(json) : NULL;
    bool printed = text != NULL;
    if (printed)
        puts(text);
    cJSON_free(text);
    cJSON_Delete(json);
    return printed;
}

bool inspect_run(const options *options) {
    session session;
    bool done = session_open(&session, options);
    if (done) {
        done = options->json ? print_json(&session) : print_table(&session);
        if (!done)
            console_say("out of memory");
    }
    session_close(&session);
    return done;
}
