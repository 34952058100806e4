#include "sound/voices.h"

#include <math.h>

// The share of the way that a glide covers each sample.
#define OPENING (1 / (0.006f * HISS_RATE))
#define CLOSING (1 / (0.022f * HISS_RATE))
#define EASING (1 / (0.12f * HISS_RATE))
#define LOOP_SPEED 9.0f // metres a second at which the loop plays as it was made
#define SPEED_OF_SOUND 343.0f
// Metres within which each is at its loudest. Beyond them it fades with the distance.
#define ROLLING_NEAR 7.0f
static const float signal_near[TRAIN_SIGNAL_COUNT] = {25, 4, INFINITY};

static float blend_loops(hiss *hiss, sb_cap cap) {
    float sum = 0;
    for (int i = 0; i < HISS_CAPS; i++) {
        hiss_loop *loop = &hiss->loops[i];
        loop->share = fminf(1, fmaxf(0, loop->share + (i == (int)cap ? OPENING : -OPENING)));
        if (loop->sample.frames == 0)
            continue;
        // Unrelated noises add by power, so the root keeps the loudness level through a change of cap.
        sum += sqrtf(loop->share) * (float)loop->sample.samples[2 * loop->next];
        loop->next = (loop->next + 1) % loop->sample.frames;
    }
    return sum;
}

float hiss_next(hiss *hiss, sb_cap cap, float pressure) {
    float wanted = pressure > 0 && !sb_cap_touches(cap) ? 0.3f + 0.7f * pressure : pressure;
    if (wanted == 0 && hiss->level < 1e-5f)
        return 0;
    hiss->level += (wanted - hiss->level) * (wanted > hiss->level ? OPENING : CLOSING);
    // A valve that is barely open sounds duller as well as softer.
    float openness = 0.15f + 0.85f * hiss->level * hiss->level;
    hiss->muffled += (blend_loops(hiss, cap) - hiss->muffled) * openness;
    return hiss->muffled * hiss->level;
}

static float next_rolling(train_voice *voice, float receding) {
    const voices_sample *loop = &voice->rolling;
    if (!loop->frames || voice->smooth_speed < 0.01f)
        return 0;
    float pace = fminf(voice->smooth_speed / LOOP_SPEED, 1.5f);
    float doppler = 1 - fmaxf(-0.1f, fminf(0.1f, receding / SPEED_OF_SOUND));
    voice->position = fmod(voice->position + (0.3f + 0.7f * pace) * doppler, (double)loop->frames);
    size_t frame = (size_t)voice->position;
    float from = loop->samples[2 * frame], to = loop->samples[2 * ((frame + 1) % loop->frames)];
    float near = ROLLING_NEAR / fmaxf(voice->smooth_distance, ROLLING_NEAR);
    // Far off only the rumble is left: a one-pole low-pass filter closes with the distance.
    float sample = from + (to - from) * (float)(voice->position - (double)frame);
    voice->filtered += (sample - voice->filtered) * (0.03f + 0.97f * near * near);
    return voice->filtered * near * fminf(sqrtf(pace), 1);
}

static float next_signal(train_voice *voice, train_signal signal) {
    const voices_sample *sample = &voice->signals[signal];
    // One that is asked for while it sounds starts again at its end, since cutting it off would click.
    if (!voice->left[signal] && voice->started[signal] != voice->asked[signal]) {
        voice->started[signal] = voice->asked[signal];
        voice->left[signal] = sample->frames;
    }
    if (!voice->left[signal])
        return 0;
    float value = sample->samples[2 * (sample->frames - voice->left[signal]--)];
    return value * fminf(1, signal_near[signal] / fmaxf(voice->smooth_distance, 1));
}

void train_voice_next(train_voice *voice, float sides[2]) {
    float change = (voice->distance - voice->smooth_distance) * EASING;
    voice->smooth_distance += change;
    voice->smooth_pan += (voice->pan - voice->smooth_pan) * EASING;
    // The small offset keeps a speed that dies away out of the subnormal numbers, which are slow.
    voice->smooth_speed += (voice->speed + 1e-4f - voice->smooth_speed) * EASING;
    float placed = next_rolling(voice, change * HISS_RATE) + next_signal(voice, TRAIN_SIGNAL_HORN) +
                   next_signal(voice, TRAIN_SIGNAL_DOORS);
    float at_hand = 0.7f * next_signal(voice, TRAIN_SIGNAL_LEVER);
    sides[0] += at_hand + placed * sqrtf((1 - voice->smooth_pan) / 2);
    sides[1] += at_hand + placed * sqrtf((1 + voice->smooth_pan) / 2);
}
