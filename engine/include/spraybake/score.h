// Scores: how much is covered by each of several colours, kept up to date without waiting for the GPU.
//
// A point counts for a colour if it is at least half covered by paint that is within the tolerance of that colour, in
// each sRGB channel. It counts for the first such colour only. The cost of an update follows the paint that changed.
#ifndef SPRAYBAKE_SCORE_H
#define SPRAYBAKE_SCORE_H

#include <spraybake/base.h>

#define SB_MAX_SCORE_COLORS 8

typedef struct sb_score sb_score;

// A tolerance of 1 counts every colour.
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

#endif
