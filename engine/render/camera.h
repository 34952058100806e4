// Where a picture is taken from. Shaders work in offsets from the eye, so a scene far from the origin stays steady.
#pragma once

#include "scene/scene.h"

#include <spraybake/render.h>

typedef struct camera {
    vec3s eye, forward;
    vec3s right, up; // scaled so that they reach the picture's edge at a depth of 1
    float near, far;
    float spread; // if the projection is orthographic, the factor by which `right` and `up` reach the edge; or else 0
    mat4s turn, projection, clip_from_offset;
    int width, height;
} camera;

// `slope` is the tangent of half the vertical field of view. The depth range is fitted to the scene's objects.
camera camera_make(const scene *scene, vec3s eye, vec3s forward, vec3s up, float slope, int width, int height);
camera camera_of_view(const scene *scene, const sb_view *view, int width, int height);

// Returns the clip-space bounds of a world-space box. The camera's projection must be orthographic.
box camera_project_box(const camera *camera, box bounds);

// Returns the matrix from world space to a shadow map's coordinates and depth, each of which runs from 0 to 1.
mat4s camera_map_from_world(const camera *camera);

// Sets the view's eye and target so that it shows every object.
void camera_frame(sb_view *view, const scene *scene);

static inline box camera_bounds_of(const object *object) {
    return box_placed(scene_object_bounds(object), &object->pose);
}
