// What bending costs: a crowd of skinned characters that is posed in every frame, beside a rigid copy of it.
#include "bench/scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHARACTERS = 20, JOINTS = 32, SIDES = 50, RINGS = 100, VERTICES = (SIDES + 1) * (RINGS + 1) };
enum { TRIANGLES = 2 * SIDES * RINGS, FRAMES = 60, REPEATS = 5, MOST_RAYS = 16 };

#define HEIGHT 1.8f
#define RADIUS 0.2f
#define SPACING 1.5f
#define TURN 6.2831853f

typedef struct character {
    float positions[VERTICES][3], normals[VERTICES][3], uvs[VERTICES][2], weights[VERTICES][4];
    uint16_t joints[VERTICES][4];
    uint32_t indices[3 * TRIANGLES];
} character;

typedef struct crowd {
    sb_world *world;
    sb_object objects[CHARACTERS];
    bool skinned;
    int frames; // so far
    size_t recorded_bytes;
} crowd;

// An upright tube, in which four joints move each vertex.
static character *make_character(void) {
    character *made = bench_have(calloc(1, sizeof *made));
    uint32_t *next = made->indices;
    for (uint32_t v = 0; v < VERTICES; v++) {
        uint32_t side = v % (SIDES + 1), ring = v / (SIDES + 1);
        float round = (float)side / SIDES, up = (float)ring / RINGS, x = sinf(TURN * round), z = cosf(TURN * round);
        memcpy(made->positions[v], (float[]){-RADIUS * x, HEIGHT * up, -RADIUS * z}, sizeof *made->positions);
        memcpy(made->normals[v], (float[]){-x, 0, -z}, sizeof *made->normals);
        memcpy(made->uvs[v], (float[]){round, up}, sizeof *made->uvs);
        float along = up * (JOINTS - 4), share = along - floorf(along);
        memcpy(made->weights[v], (float[]){1.01f - share, 2 - share, 1 + share, 0.01f + share}, sizeof *made->weights);
        for (int i = 0; i < 4; i++)
            made->joints[v][i] = (uint16_t)((int)along + i);
        const uint32_t quad[] = {v, v + 1, v + SIDES + 2, v, v + SIDES + 2, v + SIDES + 1};
        for (int i = 0; i < 6 && side < SIDES && ring < RINGS; i++)
            *next++ = quad[i];
    }
    return made;
}

static crowd make_crowd(bench *bench, bool skinned) {
    crowd made = {.world = scenes_empty(bench, 1024), .skinned = skinned};
    character *body = make_character();
    sb_mesh_def def = sb_make_mesh_def(*body->positions, VERTICES, body->indices, TRIANGLES);
    def.normals = *body->normals;
    def.uvs = *body->uvs;
    if (skinned) {
        def.joints = *body->joints;
        def.weights = *body->weights;
        def.joint_count = JOINTS;
    }
    sb_mesh mesh;
    bench_check(bench, sb_mesh_add(made.world, &def, &mesh, &bench->error));
    free(body);
    for (int i = 0; i < CHARACTERS; i++)
        made.objects[i] = scenes_place(bench, made.world, mesh, (sb_vec3){SPACING * (float)i, 0, 0});
    return made;
}

// A wave runs up each character. It is slight, so that a ray covers as many texels as on the rigid copy.
static void pose_all(bench *bench, crowd *crowd) {
    float joints[JOINTS][16];
    for (int i = 0; i < JOINTS; i++) {
        float phase = 0.1f * (float)crowd->frames + 0.3f * (float)i, twist = 0.2f * cosf(phase);
        float c = cosf(twist), s = sinf(twist);
        memcpy(joints[i], (float[]){c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0.03f * sinf(phase), 0, 0, 1}, sizeof *joints);
    }
    for (int i = 0; i < CHARACTERS; i++)
        bench_check(bench, sb_bend(crowd->world, crowd->objects[i], *joints, JOINTS, NULL, 0, &bench->error));
}

// Each frame poses the whole crowd, sprays the next character with this many rays, and bakes them. Gives a frame's
// seconds.
static double play(bench *bench, crowd *crowd, int rays) {
    bench_start(bench);
    for (int frame = 0; frame < FRAMES; frame++, crowd->frames++) {
        if (crowd->skinned)
            pose_all(bench, crowd);
        for (int i = 0; i < rays; i++) {
            float up = 0.9f + 0.6f * sinf(0.37f * (float)frame + 0.03f * (float)i);
            sb_vec3 from = {SPACING * (float)(frame % CHARACTERS), up, RADIUS + 0.4f};
            bench_check(bench, sb_spray(crowd->world, from, (sb_vec3){0, 0, -1}, sb_random_color((uint32_t)frame),
                                        13.7f, 0.02f, &bench->error));
        }
        bench_check(bench, sb_update(crowd->world, &bench->error));
    }
    return bench_stop(bench).seconds / FRAMES;
}

// The two take turns, so that both meet the same noise. The skinned crowd's time includes all of its posing.
static void report_rays(bench *bench, crowd *rigid, crowd *skinned, int rays) {
    double on_rigid = INFINITY, on_skinned = INFINITY;
    for (int i = 0; i < 1 + REPEATS; i++) {
        on_rigid = fmin(on_rigid, play(bench, rigid, rays));
        on_skinned = fmin(on_skinned, play(bench, skinned, rays));
    }
    char name[80];
    snprintf(name, sizeof name, "a ray on a posed character, %d a frame", rays);
    bench_report(bench, name, on_skinned / rays * 1e3, "ms", "");
    snprintf(name, sizeof name, "that / on a rigid copy, %d a frame", rays);
    bench_report(bench, name, on_skinned / on_rigid, "x", "2 or less");
}

static void count_bytes(void *user, const sb_event *event) {
    size_t size = 0;
    sb_event_encode(event, NULL, 0, &size, NULL);
    ((crowd *)user)->recorded_bytes += size;
}

void bench_bodies(bench *bench) {
    crowd rigid = make_crowd(bench, false), skinned = make_crowd(bench, true);
    sb_listen(rigid.world, count_bytes, &rigid);
    sb_listen(skinned.world, count_bytes, &skinned);
    double posing = INFINITY;
    for (int i = 0; i < REPEATS; i++)
        posing = fmin(posing, play(bench, &skinned, 0));
    bench_report(bench, "posing 20 characters of 10,000 triangles, no ray", posing * 1e6, "us", "");
    bench_report(bench, "what 300 such frames add to a recording", (double)skinned.recorded_bytes, "bytes", "0");
    report_rays(bench, &rigid, &skinned, 1);
    report_rays(bench, &rigid, &skinned, MOST_RAYS);
    sb_world_destroy(rigid.world);
    sb_world_destroy(skinned.world);
}
