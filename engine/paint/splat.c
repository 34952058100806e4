#include "paint/splat.h"

#include "base/hash.h"

#include <cglm/struct.h>

#define CONE_RADIUS 100.0f
#define PIXELS_A_UNIT (SPLAT_SIZE / (2 * CONE_RADIUS))
#define LONG_STREAK_CHANCE 0.2f

typedef struct streak {
    vec2s at;
    float heading, turn, speed, radius, scale, shrink;
    int strides; // discs for each ordinary step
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
    streak made = {.strides = 1};
    made.at.x = hash_random(stream, -8, 8);
    made.at.y = hash_random(stream, -8, 8);
    made.heading = hash_random(stream, 0, 2 * GLM_PIf);
    made.speed = hash_random(stream, 3, 12);
    made.radius = hash_random(stream, 10, 20);
    made.scale = hash_random(stream, 0.33f, 0.99f);
    made.shrink = made.scale * hash_random(stream, 0.1f, 1.0f / 3);
    made.turn = hash_random(stream, -0.09f, 0.09f);
    if (hash_random(stream, 0, 1) < LONG_STREAK_CHANCE) {
        made.speed = hash_random(stream, 9, 13);
        made.radius *= 0.5f;
        made.shrink = made.scale / 10;
        made.strides = 6;
    }
    return made;
}

// A long streak takes each step in several strides, so that its thin discs still join up.
static void draw_streak(uint8_t *opacities, uint64_t *stream, streak streak) {
    float opacity = 0.6f, share = 1 / (float)streak.strides;
    while (streak.scale >= 0) {
        float fading = hash_random(stream, 0.05f, 0.1f);
        streak.speed *= 0.9f;
        for (int i = 0; i < streak.strides && streak.scale >= 0; i++) {
            draw_disc(opacities, streak.at, streak.radius * streak.scale, opacity);
            streak.scale -= streak.shrink * share;
            streak.heading += streak.turn * share;
            streak.at.x += cosf(streak.heading) * streak.speed * share;
            streak.at.y += sinf(streak.heading) * streak.speed * share;
        }
        opacity -= fading <= opacity ? fading * share : 0;
    }
}

void splat_draw(uint32_t seed, uint8_t *opacities) {
    memset(opacities, 0, (size_t)SPLAT_SIZE * SPLAT_SIZE);
    uint64_t stream = seed;
    for (int streaks = 5 + (int)hash_random(&stream, 0, 8); streaks > 0; streaks--)
        draw_streak(opacities, &stream, pick_streak(&stream));
}
