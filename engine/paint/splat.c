#include "paint/splat.h"

#include "base/hash.h"

#include <cglm/struct.h>

#define CONE_RADIUS 100.0f
#define PIXELS_A_UNIT (SPLAT_SIZE / (2 * CONE_RADIUS))
#define LONG_STREAK_CHANCE 0.25f
#define FIRST_OPACITY 0.6f

typedef struct streak {
    vec2s at;
    float heading, turn, speed, radius, scale, shrink;
} streak;

static void draw_disc(uint8_t *opacities, vec2s at, float radius, float opacity) {
    float x0 = (at.x + CONE_RADIUS) * PIXELS_A_UNIT - 0.5f, y0 = (at.y + CONE_RADIUS) * PIXELS_A_UNIT - 0.5f;
    float reach = fminf(radius, CONE_RADIUS - 1 - glms_vec2_norm(at)) * PIXELS_A_UNIT + 0.5f;
    for (int y = (int)ceilf(y0 - reach); (float)y < y0 + reach; y++)
        for (int x = (int)ceilf(x0 - reach); (float)x < x0 + reach; x++) {
            float dx = (float)x - x0, dy = (float)y - y0, inside = glm_clamp_zo(reach - sqrtf(dx * dx + dy * dy));
            uint8_t *pixel = &opacities[y * SPLAT_SIZE + x];
            *pixel = (uint8_t)((float)*pixel + (float)(255 - *pixel) * opacity * inside + 0.5f);
        }
}

static streak pick_streak(uint64_t *stream) {
    streak made;
    made.at.x = hash_random(stream, -8, 8);
    made.at.y = hash_random(stream, -8, 8);
    made.heading = hash_random(stream, 0, 2 * GLM_PIf);
    made.speed = hash_random(stream, 3, 12);
    made.radius = hash_random(stream, 10, 20);
    made.scale = hash_random(stream, 0.33f, 0.99f);
    made.shrink = made.scale * hash_random(stream, 0.1f, 1.0f / 3);
    made.turn = hash_random(stream, -0.07f, 0.07f);
    return made;
}

static void stride(streak *streak, float share) {
    streak->scale -= streak->shrink * share;
    streak->heading += streak->turn * share;
    streak->at.x += cosf(streak->heading) * streak->speed * share;
    streak->at.y += sinf(streak->heading) * streak->speed * share;
}

static void draw_streak(uint8_t *opacities, uint64_t *stream, streak streak) {
    for (float opacity = FIRST_OPACITY; streak.scale >= 0; stride(&streak, 1)) {
        draw_disc(opacities, streak.at, streak.radius * streak.scale, opacity);
        float fading = hash_random(stream, 0.05f, 0.1f);
        opacity -= fading <= opacity ? fading : 0;
        streak.speed *= 0.9f;
    }
}

// A thread of paint: each step takes several strides, so that its thin discs join up. It swells and narrows on the
// way, and breaks into drops at its end.
static void draw_long_streak(uint8_t *opacities, uint64_t *stream, streak streak) {
    enum { STRIDES = 10 };
    streak.speed = hash_random(stream, 7, 12);
    streak.scale = 1;
    streak.shrink = 1 / hash_random(stream, 6, 9);
    float girth = 1;
    while (streak.scale >= 0) {
        float next_girth = hash_random(stream, 0.6f, 1.25f);
        streak.speed *= 0.9f;
        for (int i = 0; i < STRIDES; i++, stride(&streak, 1.0f / STRIDES)) {
            float radius = 0.9f + 0.3f * streak.radius * streak.scale * streak.scale;
            draw_disc(opacities, streak.at, radius * glm_lerp(girth, next_girth, (float)i / STRIDES), 0.3f);
        }
        girth = next_girth;
    }
    for (float radius = 0.16f * streak.radius; radius > 0.8f; stride(&streak, hash_random(stream, 1.2f, 2.6f))) {
        draw_disc(opacities, streak.at, radius, 0.9f);
        radius *= hash_random(stream, 0.5f, 0.8f);
    }
}

void splat_draw(uint32_t seed, uint8_t *opacities) {
    memset(opacities, 0, (size_t)SPLAT_SIZE * SPLAT_SIZE);
    uint64_t stream = seed;
    for (int streaks = 5 + (int)hash_random(&stream, 0, 8); streaks > 0; streaks--) {
        streak streak = pick_streak(&stream);
        if (hash_random(&stream, 0, 1) < LONG_STREAK_CHANCE)
            draw_long_streak(opacities, &stream, streak);
        else
            draw_streak(opacities, &stream, streak);
    }
}
