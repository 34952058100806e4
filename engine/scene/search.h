// Finding a scene's triangles along a line or near a point, with the objects as they stand now.
#pragma once

#include "scene/scene.h"

// A line passes through one object, which may be SCENE_NONE; through a group, unless that is 0; and through the objects
// that lack any of these flags.
typedef struct line_filter {
    uint32_t ignored, ignored_group, flags;
} line_filter;

// The object may be NULL.
static inline line_filter search_ignoring(const object *ignored, uint32_t flags) {
    return (line_filter){ignored ? ignored->info.index : SCENE_NONE, ignored ? ignored->info.group : 0, flags};
}

// `direction` is a unit vector. Returns the object that was hit, or SCENE_NONE, and fills in the rest of `hit`.
uint32_t search_line(const scene *scene, vec3s from, vec3s direction, float range, line_filter filter, sb_hit *hit);

// As sb_triangles_near, leaving out one object, which may be SCENE_NONE.
uint32_t search_ball(const scene *scene, vec3s center, float radius, uint32_t ignored, sb_vec3 *corners,
                     uint32_t capacity);

// The innermost shell of the shape that holds a point of its own space, or 0. See topology.h.
uint32_t search_enclosing_shell(const shape *shape, const clusters *posed, vec3s point);
