#include "events/lattice.h"

#include <math.h>

// Adding 0 turns -0 into 0.
static float round_to(float value, int bits) {
    return (float)ldexp(rint(ldexp(value, bits)), -bits) + 0.0f;
}

static sb_vec3 round_vector(sb_vec3 v, int bits) {
    return (sb_vec3){round_to(v.x, bits), round_to(v.y, bits), round_to(v.z, bits)};
}

static float round_size(float size) {
    return size > 0 ? round_to(size, 23 - LATTICE_CUT_BITS - ilogbf(size)) : size;
}

void lattice_round(sb_event *event, float scale) {
    int place_bits = LATTICE_PLACE_BITS - ilogbf(scale);
    sb_vec3 dir = event->dir;
    float length = sqrtf(dir.x * dir.x + dir.y * dir.y + dir.z * dir.z);
    event->time = ldexp(floor(ldexp(event->time, LATTICE_TIME_BITS)), -LATTICE_TIME_BITS);
    event->from = round_vector(event->from, place_bits);
    event->to = round_vector(event->to, place_bits);
    if (length > 0)
        event->dir = round_vector((sb_vec3){dir.x / length, dir.y / length, dir.z / length}, LATTICE_DIR_BITS);
    event->roll = round_to(event->roll, LATTICE_ROLL_BITS);
    event->amount = round_size(event->amount);
    event->range = round_size(event->range);
    event->radius = round_size(event->radius);
}
