// The geometry that the effects share: the camera, and where the can's cone lands.
#pragma once

#include <cglm/struct.h>
#include <spraybake/spraybake.h>

typedef struct projection_camera {
    mat4s view, projection, to_clip;
    mat3s turn; // from the view's axes to the world's
    vec3s eye, to_sun;
    vec2s half_size; // of the target, in pixels
} projection_camera;

// A ray's cone, and the surface that its axis meets.
typedef struct projection_cone {
    vec3s from, axis;
    vec3s wide, tall; // the rim's half-axes at unit depth
    float core;       // the share of the rim's radius that takes solid paint; the rest is a halo
    bool lands;
    float depth;         // of the surface, or of where the spray is spent
    vec3s point, normal; // there; the normal faces the nozzle
} projection_cone;

projection_camera projection_make_camera(const sb_frame *frame);
// Pixels from the target's centre, with Y up.
vec2s projection_to_pixels(const projection_camera *camera, vec3s point);

// What to multiply an sRGB colour by for a thing at `point`: less where the world hides the sun from it.
float projection_light(const sb_world *world, const projection_camera *camera, vec3s point);

// `ray` is a spray or a splat; `scale` is the grip's.
projection_cone projection_make_cone(const sb_world *world, const sb_event *ray, float scale);
// Where the line through (x, y) of the cone's unit disc meets the surface's plane; at a slant, no further than twice
// the cone's depth.
vec3s projection_landing(const projection_cone *cone, float x, float y);
