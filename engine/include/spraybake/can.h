// A spray can: it turns a hand's movement into rays, and paint that piles up into drips. It makes no GL call.
#ifndef SPRAYBAKE_CAN_H
#define SPRAYBAKE_CAN_H

#include <spraybake/event.h>

typedef enum sb_cap {
    SB_CAP_SKINNY,
    SB_CAP_MEDIUM,
    SB_CAP_FAT,
    SB_CAP_CALLIGRAPHY, // a flat fan
    SB_CAP_SUPER_FAT,
    SB_CAP_ROLLER, // an opaque band with a hard edge, 1.25 times as wide as the nozzle is far; it never drips
    SB_CAP_MARKER, // an opaque chisel, an eighth as wide as the nozzle is far; it never drips
    SB_CAP_MOP,    // an opaque round line, a sixth as wide as the nozzle is far, that drips at any speed
} sb_cap;

// How the can is held at one moment.
typedef struct sb_grip {
    uint32_t size;
    double time;    // seconds, on the painting's clock; it must not run backwards
    sb_vec3 nozzle; // caps are made for 0.1 to 0.4 m from the surface
    sb_vec3 aim;
    float pressure; // 0 is released, 1 is fully down
    sb_cap cap;
    float roll; // turns the fan, the chisel or the roller
    sb_color color;
    sb_finish finish;
    bool drips;
    float scale;            // enlarges the can, its reach and its drips, for models that are not life-sized
    float flow;             // a factor on the cap's, above 0 and up to 100: a mouse moves faster than an arm
    uint32_t author, layer; // of the events that the can applies
    float nap;              // 0 to 1: above 0 a roller leaves streaks, and misses some of the surface's grooves
    sb_object ignore;       // the can's paint passes through this object and its group, such as whoever holds it
} sb_grip;

// The roller, the marker and the mop touch what they paint. Hold them square to the surface.
static inline bool sb_cap_touches(sb_cap cap) {
    return cap >= SB_CAP_ROLLER;
}

static inline sb_grip sb_make_grip(void) {
    sb_grip grip;
    memset(&grip, 0, sizeof grip);
    grip.size = sizeof grip;
    grip.aim.z = -1;
    grip.cap = SB_CAP_MEDIUM;
    grip.drips = true;
    grip.scale = grip.flow = 1;
    return grip;
}

typedef struct sb_can sb_can;

SB_API sb_result sb_can_create(sb_world *world, sb_can **can, sb_error *error);
SB_API void sb_can_destroy(sb_can *can);

// Call it every frame, spraying or not. It applies a stroke event when the cap goes down, rays along the way from the
// last grip to this one, and what the drips laid meanwhile. A grip's pressure holds until the next, so the paint
// does not depend on how often it is called.
SB_API sb_result sb_can_update(sb_can *can, const sb_grip *grip, sb_error *error);
// From now on the can gives its events to `listener`, and does not apply them. NULL makes it apply them again.
SB_API void sb_can_listen(sb_can *can, sb_listener *listener, void *user);
// Ends the stroke and dries all paint at once. Call it before an undo, a clear or a reset, so that no drip runs on.
SB_API void sb_can_dry(sb_can *can);

// The spray event that one second of this grip would be: its angle, fan and range tell where paint would land.
SB_API void sb_can_preview(const sb_grip *grip, sb_event *ray);

#endif
