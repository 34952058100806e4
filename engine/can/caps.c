#include "can/caps.h"

#include "base/array.h"
#include "base/error.h"

#define REACH 2.0f       // metres
#define TOUCH_REACH 1.6f // times the distance to the surface
#define SPITS_BELOW 0.4f // pressure

typedef struct cap {
    float angle, flow; // degrees; square metres of film a second
    float edge, fan, grain;
} cap;

static const cap caps[] = {
    [SB_CAP_SKINNY] = {3.5f, 0.042f, 0.95f, 0, 0.55f},
    [SB_CAP_MEDIUM] = {6.5f, 0.09f, 0.88f, 0, 0.6f},
    [SB_CAP_FAT] = {18, 0.32f, 0.72f, 0, 0.6f},
    [SB_CAP_CALLIGRAPHY] = {12, 0.12f, 0.92f, 0.75f, 0.55f},
    [SB_CAP_SUPER_FAT] = {34, 1.3f, 0.66f, 0, 0.6f},
    // So thick a film is opaque right out to the cone's rim, which makes the soft profile a hard edge.
    [SB_CAP_ROLLER] = {32, 3000, 0, 0.72f, 0},
    [SB_CAP_MARKER] = {3.8f, 1.6f, 0, 0.74f, 0},
    [SB_CAP_MOP] = {5, 2.4f, 0, 0, 0},
};

sb_event caps_ray(const sb_grip *grip, float distance) {
    const cap *cap = &caps[(size_t)grip->cap < COUNT_OF(caps) ? grip->cap : SB_CAP_MEDIUM];
    sb_event ray = sb_make_event(SB_OP_SPRAY);
    ray.time = grip->time;
    ray.from = grip->nozzle;
    ray.dir = grip->aim;
    ray.author = grip->author;
    ray.layer = grip->layer;
    ray.ignore = grip->ignore;
    ray.color = grip->color;
    ray.finish = grip->finish;
    ray.angle = cap->angle;
    ray.amount = cap->flow * grip->flow * grip->pressure * grip->scale * grip->scale;
    ray.range = REACH * grip->scale;
    ray.edge = cap->edge;
    ray.fan = cap->fan;
    ray.roll = cap->fan > 0 ? grip->roll : 0;
    if (sb_cap_touches(grip->cap)) {
        // It paints only what it touches, and nothing that lies beyond the wall's edge.
        ray.range = distance > 0 ? fminf(ray.range, TOUCH_REACH * distance) : ray.range;
        return ray;
    }
    // Two decimals keep a recording's lines short.
    ray.grain = roundf(100 * fminf(cap->grain + 0.9f * distance / grip->scale, 1)) / 100;
    ray.spit = roundf(100 * fmaxf(SPITS_BELOW - grip->pressure, 0)) / 100;
    return ray;
}

void sb_can_preview(const sb_grip *given, sb_event *ray) {
    sb_grip grip = error_is_def(given) ? *given : sb_make_grip();
    if (ray)
        *ray = caps_ray(&grip, 0);
}
