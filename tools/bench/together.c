// Painting together: what it costs one painter to see their own paint at once, and then the server's order.
#include "bench/scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each way takes this many frames of 1/60 s. One packet in 20 is lost, and holds up those after it for a round trip.
enum { FRAMES = 480, DELAY = 6, LOSS = 20, MOST_EVENTS = 40000, LAPS = 7 };

typedef struct timed_event {
    sb_event event;
    int number;
    int made, stored, heard; // the frames in which it was painted, ordered by the server, and heard from that
} timed_event;

typedef struct script {
    timed_event *events, *ordered; // painter by painter, and as the server has them
    int count, frame, stored;
} script;

static int arrival(int frame, int salt, int not_before) {
    int due = frame + DELAY + ((frame * 7 + salt * 3) % LOSS == 0 ? 2 * DELAY : 0);
    return due > not_before ? due : not_before;
}

static void add_event(void *user, const sb_event *event) {
    script *script = user;
    if (script->count == MOST_EVENTS)
        return;
    script->events[script->count] = (timed_event){*event, script->count, script->frame, script->stored, 0};
    script->count++;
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

static int compare_stored(const void *one, const void *other) {
    const timed_event *a = one, *b = other;
    return a->stored != b->stored ? a->stored - b->stored : a->number - b->number;
}

// Puts a copy of the events in the server's order, and finds when the first painter hears of each.
static void order_script(script *script) {
    memcpy(script->ordered, script->events, (size_t)script->count * sizeof *script->events);
    qsort(script->ordered, (size_t)script->count, sizeof *script->ordered, compare_stored);
    int frame = 0, due = arrival(0, 5, 0);
    for (timed_event *timed = script->ordered; timed < script->ordered + script->count; timed++) {
        while (frame < timed->stored)
            due = arrival(++frame, 5, due);
        timed->heard = due;
    }
}

static void send_nowhere(void *user, const sb_event *event) {
}

// A world with no peer gets even its own events from the server. Losses bunch those into about a third of the frames,
// so they take fewer batches than paint that shows in every frame. STEADY deals the same events to all the frames.
typedef enum way { PREDICTED, STEADY, BUNCHED, WAYS } way;

// The first painter's world.
static double play(bench *bench, const script *script, way way) {
    sb_world *world = wall_world(bench);
    sb_peer *peer = NULL;
    if (way == PREDICTED)
        bench_check(bench, sb_peer_create(world, 0, send_nowhere, NULL, &peer, &bench->error));
    const timed_event *own = script->events;
    bench_start(bench);
    for (int frame = 0, next = 0; next < script->count; frame++) {
        for (; peer && own->event.author == 0 && own->made == frame; own++)
            bench_check(bench, sb_apply(world, &own->event, &bench->error));
        for (; next < script->count; next++) {
            const timed_event *timed = &script->ordered[next];
            if (frame < (way == STEADY ? next * FRAMES / script->count : timed->heard))
                break;
            bench_check(bench, !peer                 ? sb_apply(world, &timed->event, &bench->error)
                               : timed->event.author ? sb_peer_receive(peer, &timed->event, &bench->error)
                                                     : sb_peer_confirm(peer, &bench->error));
        }
        bench_check(bench, sb_update(world, &bench->error));
    }
    double seconds = bench_stop(bench).seconds;
    sb_peer_destroy(peer);
    sb_world_destroy(world);
    return seconds;
}

static void report(bench *bench, const char *painting, int painters, float apart) {
    script script = {.events = bench_have(calloc(MOST_EVENTS, sizeof(timed_event[2])))};
    script.ordered = script.events + MOST_EVENTS;
    write_script(bench, &script, painters, apart);
    order_script(&script);
    double seconds[WAYS] = {0};
    play(bench, &script, PREDICTED); // this builds the shaders
    for (int i = 0; i < LAPS * WAYS; i++)
        seconds[i % WAYS] += play(bench, &script, (way)(i % WAYS));
    char name[100];
    snprintf(name, sizeof name, "%s: predicted / in the server's order", painting);
    bench_report(bench, name, seconds[PREDICTED] / seconds[STEADY], "x", "1.3 or less");
    snprintf(name, sizeof name, "%s: predicted / in bunches, as they arrive", painting);
    bench_report(bench, name, seconds[PREDICTED] / seconds[BUNCHED], "x", "");
    free(script.events);
}

void bench_together(bench *bench) {
    report(bench, "four side by side", 4, 1.5f);
    report(bench, "four on one piece", 4, 0);
    report(bench, "two on one piece", 2, 0);
}
