// Arithmetic on poses as events have them. It works in doubles, and rounds once.
#pragma once

#include "geometry/vector.h"

#define RIGID_NONE ((sb_pose){.rotation.w = 1})

// Where a thing stands that has the pose `inner` within one that has the pose `outer`.
sb_pose rigid_compose(sb_pose outer, sb_pose inner);
sb_pose rigid_invert(sb_pose pose);
// Where a thing at `carried` goes when another moves from `from` to `to`, and takes it along.
sb_pose rigid_carry(sb_pose from, sb_pose to, sb_pose carried);

// To the bit.
bool rigid_is_same(sb_pose a, sb_pose b);
// The farthest that a corner of the box is from itself, between the two poses.
float rigid_distance(sb_pose a, sb_pose b, box bounds);
