// Finds which triangles are neighbours from where their corners lie, whatever their vertex numbers are.
#pragma once

#include "unwrap/planar.h"

// For each point, the number of an earlier or the same point that stands for all within `tolerance` of it on each
// axis. The tolerance is above 0 and at least a billionth of any coordinate. NULL when out of memory; free it.
uint32_t *weld_points(const vec3s *points, uint32_t count, double tolerance);

// For each corner's edge, the corner whose edge runs back along it, or PLANAR_NONE. `corners` holds three point numbers
// a triangle; one that repeats a point gets no neighbours. Where more than two triangles meet, those whose `normals`
// (which may be NULL) agree best are paired. NULL when out of memory; free it.
uint32_t *weld_edges(const uint32_t *corners, uint32_t triangle_count, uint32_t point_count, const vec3s *normals);
