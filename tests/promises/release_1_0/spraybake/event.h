// Events: every change to a painting is one, and goes through sb_apply.
#ifndef SPRAYBAKE_EVENT_H
#define SPRAYBAKE_EVENT_H

#include <spraybake/base.h>
#include <string.h>

// Each op reads `time` and the fields named here, and ignores the rest.
typedef enum sb_op {
    SB_OP_STROKE,  // starts an undo step
    SB_OP_SPRAY,   // from, dir, color, angle, amount, range, finish; edge, fan, roll, grain, spit, seed
    SB_OP_SPLAT,   // from, dir, color, angle, range, finish, seed
    SB_OP_DRIP,    // from, to, dir, radius, color, finish: one length of a run, laid on along `dir`
    SB_OP_MOVE,    // object or name, pose
    SB_OP_IMAGE,   // image, png, png_size: gives a stencil's picture a number, in place of any that had it
    SB_OP_STENCIL, // image, pose, width, height: holds that picture in the way of later rays; image 0 takes it away
    SB_OP_CLEAR,   // object or name; with neither, every object. It is part of the stroke, so it can be undone
    SB_OP_UNDO,
    SB_OP_REDO,
} sb_op;

typedef enum sb_finish {
    SB_FINISH_MATTE,
    SB_FINISH_GLOSS,
    SB_FINISH_CHROME, // metal, tinted by the colour: white gives plain chrome
    SB_FINISH_GOLD,   // satin metal, tinted by the colour: white gives plain gold
    SB_FINISH_BUFF,   // takes paint off
} sb_finish;

typedef struct sb_event {
    uint32_t size;
    sb_op op;
    double time; // seconds, 0 or more

    sb_vec3 from; // the nozzle; for a drip, where this length starts on the surface
    sb_vec3 dir;  // any length but zero
    sb_color color;
    float angle;  // the cone's half-angle, 0.05 to 60
    float amount; // square metres of film, 0 or more
    float range;  // above 0; the last quarter fades
    sb_finish finish;

    // A cap's character. With all five at 0 a spray is the plain formula; none changes the expected amount laid.
    float edge;    // 0 to 1: from the soft profile to a flat core with a thin halo
    float fan;     // 0 to 0.95: how far the cone is flattened; its width stays `angle`
    float roll;    // turns a fan about `dir`; at 0 it is level
    float grain;   // 0 to 1: the share of the paint that lands as specks
    float spit;    // 0 to 1: the share that lands as coarse droplets
    uint32_t seed; // fixes the specks, or a splat's shape

    sb_vec3 to;   // where a drip's length ends
    float radius; // half a drip's width, above 0

    sb_object object; // used if its id is not 0
    const char *name; // otherwise the object's name
    sb_pose pose;     // a stencil lies in its own XY plane, centred, with the picture's top towards +Y

    uint32_t image;      // 1 or more
    float width, height; // a stencil's, above 0
    const uint8_t *png;  // a PNG file's bytes, which are copied. Paint passes where it is dark; if it has
    size_t png_size;     // transparent parts, where it is opaque
} sb_event;

static inline sb_event sb_make_event(sb_op op) {
    sb_event event;
    memset(&event, 0, sizeof event);
    event.size = sizeof event;
    event.op = op;
    event.angle = 12;
    event.amount = 0.002f;
    event.range = 4;
    event.pose.rotation.w = 1;
    return event;
}

// Checks the event, adds it to the painting and passes it to the world's listener. A refused event changes nothing.
// Poses change at once; paint reaches the canvases at the next sb_update. It makes no GL call.
SB_API sb_result sb_apply(sb_world *world, const sb_event *event, sb_error *error);

// Short for a plain SB_OP_SPRAY, and for an SB_OP_MOVE, at the latest event's time.
SB_API sb_result sb_spray(sb_world *world, sb_vec3 from, sb_vec3 dir, sb_color color, float angle, float amount,
                          sb_error *error);
SB_API sb_result sb_move(sb_world *world, sb_object object, sb_pose pose, sb_error *error);

// Hears each accepted event, with `name` filled in. The event lasts until it returns. NULL stops listening.
typedef void sb_listener(void *user, const sb_event *event);
SB_API void sb_listen(sb_world *world, sb_listener *listener, void *user);

// Forgets every event: no paint, no stencil, and each object back where it was added.
SB_API void sb_reset(sb_world *world);

// The "random colour": the hue that `seed` picks, at 70% saturation and 50% lightness.
SB_API sb_color sb_random_color(uint32_t seed);

#endif
