#include "paint/splat.h"

#include "base/avx2_clone.h"
#include "base/hash.h"

#define CONE_RADIUS 100.0f
#define LONG_STREAK_CHANCE 0.25f
#define FIRST_OPACITY 0.6f

typedef struct streak {
    vec2s at;
    float heading, turn, speed, radius, scale, shrink;
} streak;

static void add_disc(splat *splat, vec2s at, float radius, float opacity) {
    float distance = sqrtf(at.x * at.x + at.y * at.y), held = glm_min(radius, CONE_RADIUS - 1 - distance);
    if (held < -0.2f || opacity <= 0 || splat->count == SPLAT_MOST_DISCS)
        return;
    splat->discs[splat->count++] = (splat_disc){glms_vec2_scale(at, 1 / CONE_RADIUS), held / CONE_RADIUS, opacity};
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

static void add_streak(splat *splat, uint64_t *stream, streak streak) {
    for (float opacity = FIRST_OPACITY; streak.scale >= 0; stride(&streak, 1)) {
        add_disc(splat, streak.at, streak.radius * streak.scale, opacity);
        float fading = hash_random(stream, 0.05f, 0.1f);
        opacity -= fading <= opacity ? fading : 0;
        streak.speed *= 0.9f;
    }
}

// A thread of paint: each step takes several strides, so that its thin discs join up. It swells and narrows on the
// way, and breaks into drops at its end.
static void add_long_streak(splat *splat, uint64_t *stream, streak streak) {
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
            add_disc(splat, streak.at, radius * glm_lerp(girth, next_girth, (float)i / STRIDES), 0.3f);
        }
        girth = next_girth;
    }
    for (float radius = 0.16f * streak.radius; radius > 0.8f; stride(&streak, hash_random(stream, 1.2f, 2.6f))) {
        add_disc(splat, streak.at, radius, 0.9f);
        radius *= hash_random(stream, 0.5f, 0.8f);
    }
}

static inline int square_of(float coordinate) {
    return (int)glm_clamp((coordinate + 1) * (SPLAT_GRID / 2.0f), 0, SPLAT_GRID - 1);
}

static inline uint32_t columns_of(float low, float high) {
    return UINT32_MAX << square_of(low) & UINT32_MAX >> (SPLAT_GRID - 1 - square_of(high));
}

bool splat_may_touch(const splat *splat, vec2s low, vec2s high) {
    int first = square_of(low.y), last = square_of(glm_max(low.y, high.y));
    int level = 31 - __builtin_clz((unsigned)(last - first + 1));
    return (splat->rows[level][first] | splat->rows[level][last + 1 - (1 << level)]) & columns_of(low.x, high.x);
}

static void find_bounds(splat *splat) {
    vec2s low = glms_vec2_zero(), high = low;
    uint32_t rows[SPLAT_GRID] = {0};
    for (const splat_disc *disc = splat->discs; disc < splat->discs + splat->count; disc++) {
        low = glms_vec2_minv(low, glms_vec2_subs(disc->center, disc->radius));
        high = glms_vec2_maxv(high, glms_vec2_adds(disc->center, disc->radius));
        float reach = disc->radius + SPLAT_MARGIN;
        uint32_t columns = columns_of(disc->center.x - reach, disc->center.x + reach);
        int first = square_of(disc->center.y - reach), last = square_of(disc->center.y + reach);
#pragma GCC unroll 1
        for (int y = 0; y < SPLAT_GRID; y++)
            rows[y] |= columns & -(uint32_t)((y >= first) & (y <= last));
    }
    memcpy(splat->rows[0], rows, sizeof rows);
    for (int level = 1, half = 1; level < SPLAT_LEVELS; level++, half *= 2)
        for (int y = 0; y + 2 * half <= SPLAT_GRID; y++)
            splat->rows[level][y] = splat->rows[level - 1][y] | splat->rows[level - 1][y + half];
    splat->center = glms_vec2_lerp(low, high, 0.5f);
    splat->radius = 0;
    for (const splat_disc *disc = splat->discs; disc < splat->discs + splat->count; disc++)
        splat->radius = glm_max(splat->radius, glms_vec2_distance(disc->center, splat->center) + disc->radius);
    splat->radius += SPLAT_MARGIN;
}

AVX2_CLONE static void make(splat *splat, uint32_t seed) {
    splat->count = 0;
    uint64_t stream = seed;
    for (int streaks = 5 + (int)hash_random(&stream, 0, 8); streaks > 0; streaks--) {
        streak streak = pick_streak(&stream);
        if (hash_random(&stream, 0, 1) < LONG_STREAK_CHANCE)
            add_long_streak(splat, &stream, streak);
        else
            add_streak(splat, &stream, streak);
    }
    find_bounds(splat);
}

void splat_make(splat *splat, uint32_t seed) {
    make(splat, seed);
}
