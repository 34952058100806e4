// Scores: how much is covered by each of several colours, kept up to date without waiting for the GPU.
//
// A point counts for a colour if it is covered enough by paint that is within the tolerance of that colour, in each
// sRGB channel. It counts for the first such colour only. The cost of an update follows the paint that changed.
#ifndef SPRAYBAKE_SCORE_H
#define SPRAYBAKE_SCORE_H

#include <spraybake/paint.h>

#define SB_MAX_SCORE_COLORS 8

typedef struct sb_score sb_score;

typedef struct sb_score_def {
    uint32_t size;
    const sb_color *colors; // they are copied
    uint32_t count;
    float tolerance; // 1 counts every colour
    float threshold; // the least cover that counts, above 0 and up to 1
    // Above 0, the score leaves out the surface that paint cannot reach, as things stand at an object's first update:
    // what lies inside something, or faces another surface across less than this many metres.
    float least_gap;
} sb_score_def;

static inline sb_score_def sb_make_score_def(const sb_color *colors, uint32_t count, float tolerance) {
    sb_score_def def = {sizeof(sb_score_def), colors, count, tolerance, 0.5f, 0};
    return def;
}

SB_API sb_result sb_score_create_with(sb_world *world, const sb_score_def *def, sb_score **score, sb_error *error);
// The same with the defaults.
SB_API sb_result sb_score_create(sb_world *world, const sb_color *colors, uint32_t count, float tolerance,
                                 sb_score **score, sb_error *error);
// GL. NULL is allowed.
SB_API void sb_score_destroy(sb_score *score);

// GL. Call it after sb_update, in every frame if you like. It takes in the pages that the GPU has finished copying, and
// asks for those that have changed since, so the score lags the paint by a frame or two. With `wait` it bakes and
// counts everything first, and is exact.
SB_API sb_result sb_score_update(sb_score *score, bool wait, sb_error *error);

typedef struct sb_tally {
    float areas[SB_MAX_SCORE_COLORS]; // square metres that each colour covers, in the object's still pose
    float total;                      // square metres in all, painted or not
} sb_tally;

// As of the last sb_score_update. An id of 0 gives the whole world: every object that takes paint. A bad handle gives
// zeros.
SB_API sb_tally sb_score_get(const sb_score *score, sb_object object);
// The same for the object and the rest of its group, together.
SB_API sb_tally sb_score_get_group(const sb_score *score, sb_object object);

// A sampler tells what is underfoot. It keeps a small copy of the paint in system memory, with one value for each
// 4 × 4 texels, so any number of questions in a frame neither wait for the GPU nor bake.
typedef struct sb_sampler sb_sampler;

SB_API sb_result sb_sampler_create(sb_world *world, sb_sampler **sampler, sb_error *error);
// GL. NULL is allowed.
SB_API void sb_sampler_destroy(sb_sampler *sampler);
// GL. As sb_score_update.
SB_API sb_result sb_sampler_update(sb_sampler *sampler, bool wait, sb_error *error);
// The paint at paint UVs (u, v), which sb_raycast gives, as of the last update. A bad handle gives no cover.
SB_API sb_paint sb_sampler_get(const sb_sampler *sampler, sb_object object, float u, float v);

#endif
