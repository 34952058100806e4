// The smallest rectangle around a chart, at whatever angle.
#pragma once

#include "base/array.h"
#include "unwrap/planar.h"

// A point's place in a box is along `axis`, which is a unit vector, and along that turned from x towards y.
typedef struct oriented_box {
    vec2s axis;
    planar_box box;
} oriented_box;

static inline vec2s oriented_box_local(vec2s axis, vec2s p) {
    return planar_point((double)p.x * axis.x + (double)p.y * axis.y, (double)p.y * axis.x - (double)p.x * axis.y);
}

static inline vec2s oriented_box_size(const oriented_box *f) {
    return glms_vec2_sub(f->box.high, f->box.low);
}

// Room to work in, for many calls. Free `items`.
typedef ARRAY(vec2s) oriented_box_scratch;

// The box of the UVs of these corners, at least as wide as it is high. False when out of memory.
bool oriented_box_fit(const vec2s *uvs, const uint32_t *corners, size_t count, oriented_box_scratch *scratch,
                      oriented_box *fitted);
