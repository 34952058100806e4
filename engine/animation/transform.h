// Converting between a matrix and its translation, rotation and scale. A scene's fingerprint depends on the rounding of
// these functions, so their arithmetic never changes.
#pragma once

#include "animation/animation.h"

mat4s transform_compose(const animation_transform *parts);

// Splits a matrix into a pose and a scale, in which a mirror is a negative x. False if a shear is left over. A matrix
// that flattens space gives false and no rotation.
bool transform_decompose(mat4s transform, sb_pose *pose, vec3s *scale);

// The same, as the parts that tracks replace. A shear is dropped.
animation_transform transform_split(mat4s transform);
