// Makes the particles that leave the nozzle: a steady spray, or a splat's burst.
#pragma once

#include "effects/mist.h"

#define EMITTER_LONGEST_LIFE 0.8f // seconds

typedef struct emitter {
    vec3s nozzle;         // where the player sees it, which need not be the cone's apex
    projection_cone cone; // the particles head for where it lands
    vec3s color;          // sRGB
    float scale;          // the grip's
    float strength;       // 0 to 1
    float fineness;       // 1 or more: how many times the fewest particles share the work
} emitter;

// `random` is the state of rand_r. The particle leaves at some time within the next `seconds`.
mist_particle emitter_spray(const emitter *emitter, float seconds, unsigned *random);
mist_particle emitter_burst(const emitter *emitter, unsigned *random);
