// The smallest rectangle around a chart, at whatever angle.
#pragma once

#include "base/array.h"
#include "unwrap/flat.h"

// A point's place in a frame is along `axis`, which is a unit vector, and along that turned from x towards y.
typedef struct frame {
    vec2s axis;
    flat_box box;
} frame;

static inline vec2s frame_local(vec2s axis, vec2s p) {
    return flat_point((double)p.x * axis.x + (double)p.y * axis.y, (double)p.y * axis.x - (double)p.x * axis.y);
}

static inline vec2s frame_size(const frame *f) {
    return glms_vec2_sub(f->box.high, f->box.low);
}

// Room to work in, for many calls. Free `items`.
typedef ARRAY(vec2s) frame_scratch;

// The frame of the UVs of these corners, at least as wide as it is high. False when out of memory.
bool frame_fit(const vec2s *uvs, const uint32_t *corners, size_t count, frame_scratch *scratch, frame *fitted);
