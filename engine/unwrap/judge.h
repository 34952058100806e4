// Whether a UV set is fit for painting: inside the unit square, with no overlap and no surface collapsed. Stretch and
// mirrored islands are allowed.
#pragma once

#include "geometry/mesh.h"

typedef enum judge_verdict {
    JUDGE_FIT,
    JUDGE_MISSING,
    JUDGE_OUTSIDE,
    JUDGE_COLLAPSED,
    JUDGE_OVERLAP,
    JUDGE_NO_MEMORY,
} judge_verdict;

// `uvs` has one for each vertex, or is NULL. Every triangle of the mesh has an area, and every vertex is in one.
judge_verdict judge_uvs(const mesh *mesh, const vec2s *uvs);

// Why a set is not fit, in plain words; "" if it is.
const char *judge_note(judge_verdict verdict);
