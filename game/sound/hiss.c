#include "sound/hiss.h"

#include <math.h>

// The share of the way that a glide covers each sample.
#define OPENING (1 / (0.006f * HISS_RATE))
#define CLOSING (1 / (0.022f * HISS_RATE))
#define ROLLER_LEVEL 0.22f // the fat cap's noise, this soft and dull, passes for a wet sleeve on a wall

static float blend_loops(hiss *hiss, sb_cap cap) {
    cap = (int)cap < HISS_CAPS ? cap : SB_CAP_FAT;
    float sum = 0;
    for (int i = 0; i < HISS_CAPS; i++) {
        hiss_loop *loop = &hiss->loops[i];
        loop->share = fminf(1, fmaxf(0, loop->share + (i == (int)cap ? OPENING : -OPENING)));
        if (loop->frames == 0)
            continue;
        // Unrelated noises add by power, so the root keeps the loudness level through a change of cap.
        sum += sqrtf(loop->share) * (float)loop->samples[2 * loop->next];
        loop->next = (loop->next + 1) % loop->frames;
    }
    return sum;
}

float hiss_next(hiss *hiss, sb_cap cap, float pressure) {
    float wanted = pressure > 0 ? 0.3f + 0.7f * pressure : 0;
    wanted *= cap == SB_CAP_ROLLER ? ROLLER_LEVEL : 1;
    if (wanted == 0 && hiss->level < 1e-5f)
        return 0;
    hiss->level += (wanted - hiss->level) * (wanted > hiss->level ? OPENING : CLOSING);
    // A valve that is barely open sounds duller as well as softer.
    float openness = 0.15f + 0.85f * hiss->level * hiss->level;
    hiss->muffled += (blend_loops(hiss, cap) - hiss->muffled) * openness;
    return hiss->muffled * hiss->level;
}
