// Tangents for normal maps, by the MikkTSpace convention that glTF asks for: each triangle's direction of increasing u
// is projected into the normal's plane, weighted by the corner's angle, and summed over the corners that have the same
// position, normal, UV and handedness.
#pragma once

#include "geometry/vector.h"

// Each array has three items a triangle. A tangent is a unit vector, and the bitangent is cross(normal, xyz) times w:
// it points up the image. NULL when out of memory; otherwise free it.
vec4s *tangents_generate(const vec3s *positions, const vec3s *normals, const vec2s *uvs, uint32_t triangle_count);
