// Painting together: what it costs one painter to see their own paint at once, and then the server's order.
#include "bench/scenes.h"

#include <math.h>
#include <stdlib.h>

// Each way takes this many frames of 1/60 s. One packet in 20 is lost, and holds up those after it for a round trip.
enum { FRAMES = 480, DELAY = 6, LOSS = 20, MOST_EVENTS = 40000, MOST_PAINTERS = 4 };

typedef struct timed_event {
    sb_event event;
    int made, stored; // the frames in which it was painted, and in which the server ordered it
} timed_event;

typedef struct script {
    timed_event *events;
    int count, frame, stored;
} script;

static int arrival(int frame, int salt, int not_before) {
    int due = frame + DELAY + ((frame * 7 + salt * 3) % LOSS == 0 ? 2 * DELAY : 0);
    return due > not_before ? due : not_before;
}

static void add_event(void *user, const sb_event *event) {
    script *script = user;
    if (script->count < MOST_EVENTS)
        script->events[script->count++] = (timed_event){*event, script->frame, script->stored};
}

static sb_world *wall_world(bench *bench) {
    sb_world *world = scenes_empty(bench, 0);
    scenes_place(bench, world, scenes_sheet(bench, world, 8, 1, 0), (sb_vec3){0});
    bench_check(bench, sb_warm_up(world, &bench->error));
    return world;
}

// Each painter loops over a piece 2 m wide at about 2 m/s, in strokes of a second. The pieces' middles are this far
// apart.
static void write_script(bench *bench, script *script, int painters, float apart) {
    sb_world *world = wall_world(bench);
    for (int painter = 0; painter < painters; painter++) {
        sb_can *can;
        bench_check(bench, sb_can_create(world, &can, &bench->error));
        sb_can_listen(can, add_event, script);
        for (script->frame = script->stored = 0; script->frame < FRAMES; script->frame++) {
            sb_grip grip = sb_make_grip();
            float time = (float)script->frame / 60, phase = 2.4f * (float)painter;
            grip.time = time;
            grip.nozzle = (sb_vec3){apart * ((float)painter - 1) + sinf((1.9f + 0.1f * phase) * time + phase),
                                    0.6f * sinf((3.1f - 0.1f * phase) * time + 2 * phase), 0.25f};
            grip.pressure = script->frame % 70 < 60 ? 1 : 0;
            grip.author = (uint32_t)painter;
            grip.color = sb_random_color(grip.author);
            script->stored = arrival(script->frame, painter, script->stored);
            bench_check(bench, sb_can_update(can, &grip, &bench->error));
        }
        sb_can_destroy(can);
    }
    sb_world_destroy(world);
}

static void send_nowhere(void *user, const sb_event *event) {
}

// The first painter's world. With no peer, it gets even its own events from the server.
static double play(bench *bench, const script *script, bool predicting) {
    sb_world *world = wall_world(bench);
    sb_peer *peer = NULL;
    if (predicting)
        bench_check(bench, sb_peer_create(world, 0, send_nowhere, NULL, &peer, &bench->error));
    int own = 0, heard = 0, due = arrival(0, 5, 0), next[MOST_PAINTERS] = {0};
    for (int i = script->count; i-- > 0;)
        next[script->events[i].event.author] = i + 1;
    bench_start(bench);
    for (int frame = 0; frame < FRAMES + 10 * DELAY; frame++) {
        for (; peer && script->events[own].event.author == 0 && script->events[own].made == frame; own++)
            bench_check(bench, sb_apply(world, &script->events[own].event, &bench->error));
        for (; due <= frame; due = arrival(++heard, 5, due))
            for (uint32_t author = 0; author < MOST_PAINTERS; author++)
                for (; next[author] > 0 && next[author] <= script->count; next[author]++) {
                    const timed_event *timed = &script->events[next[author] - 1];
                    if (timed->event.author != author || timed->stored > heard)
                        break;
                    bench_check(bench, !peer    ? sb_apply(world, &timed->event, &bench->error)
                                       : author ? sb_peer_receive(peer, &timed->event, &bench->error)
                                                : sb_peer_confirm(peer, &bench->error));
                }
        bench_check(bench, sb_update(world, &bench->error));
    }
    double seconds = bench_stop(bench).seconds;
    sb_peer_destroy(peer);
    sb_world_destroy(world);
    return seconds;
}

static void report(bench *bench, const char *name, int painters, float apart) {
    script script = {.events = bench_have(calloc(MOST_EVENTS, sizeof *script.events))};
    double least[2] = {INFINITY, INFINITY};
    write_script(bench, &script, painters, apart);
    for (int i = 0; i < 6; i++)
        least[i % 2] = fmin(least[i % 2], play(bench, &script, i % 2));
    bench_report(bench, name, least[1] / least[0], "x", "1.3 or less");
    free(script.events);
}

void bench_together(bench *bench) {
    report(bench, "four painters side by side: predicted / in the server's order", 4, 1.5f);
    report(bench, "four painters on one piece: predicted / in the server's order", 4, 0);
    report(bench, "two painters on one piece: predicted / in the server's order", 2, 0);
}
