#include "animation/animation.h"

// The last key at or before `time`, or else the first.
static size_t find_key(const animation_track *track, float time) {
    size_t low = 0, high = track->key_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (track->times[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static versors unit_rotation(const float *value) {
    return glms_quat_normalize(glms_quat_init(value[0], value[1], value[2], value[3]));
}

// The factors on two rotations that give a spherical linear interpolation, the short way round.
static void slerp_factors(const float *from, const float *to, double share, double factors[2]) {
    double cosine = glms_quat_dot(unit_rotation(from), unit_rotation(to)), angle = acos(fmin(fabs(cosine), 1));
    factors[0] = angle < 1e-4 ? 1 - share : sin((1 - share) * angle) / sin(angle);
    factors[1] = copysign(angle < 1e-4 ? share : sin(share * angle) / sin(angle), cosine);
}

static void blend_keys(const animation_track *track, size_t key, float time, float *value) {
    size_t width = track->width;
    double span = (double)track->times[key + 1] - track->times[key], t = ((double)time - track->times[key]) / span;
    if (track->interpolation == ANIMATION_CUBIC_SPLINE) {
        const float *from = track->values + (3 * key + 1) * width, *out = from + width;
        const float *in = out + width, *to = in + width;
        double ease = t * t * (3 - 2 * t);
        for (size_t i = 0; i < width; i++)
            value[i] =
                (float)((1 - ease) * from[i] + ease * to[i] + span * t * (t - 1) * ((t - 1) * out[i] + t * in[i]));
        return;
    }
    const float *from = track->values + key * width, *to = from + width;
    double factors[2] = {1 - t, t};
    if (track->path == ANIMATION_ROTATION)
        slerp_factors(from, to, t, factors);
    for (size_t i = 0; i < width; i++)
        value[i] = (float)(factors[0] * from[i] + factors[1] * to[i]);
}

void track_sample(const animation_track *track, float time, float *value) {
    size_t key = find_key(track, time);
    if (track->interpolation != ANIMATION_STEP && key + 1 < track->key_count && time > track->times[key]) {
        blend_keys(track, key, time, value);
    } else {
        size_t at = track->interpolation == ANIMATION_CUBIC_SPLINE ? 3 * key + 1 : key;
        for (size_t i = 0; i < track->width; i++)
            value[i] = track->values[at * track->width + i];
    }
    if (track->path == ANIMATION_ROTATION) {
        versors unit = unit_rotation(value);
        for (int i = 0; i < 4; i++)
            value[i] = unit.raw[i];
    }
}
