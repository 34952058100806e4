// Where the player looks from: on foot, or circling a model.
#pragma once

#include <cglm/struct.h>
#include <spraybake/render.h>
#include <spraybake/world.h>

typedef enum camera_mode {
    CAMERA_WALKING,
    CAMERA_STEADY, // on foot, with the view held still and the pointer free
    CAMERA_ORBIT,
} camera_mode;

typedef struct camera {
    camera_mode mode;
    vec3s eye;
    float yaw, pitch;  // degrees to the right of -Z, and upwards
    float fov, aspect; // vertical degrees; width over height
    vec3s pivot;       // these three are for the orbit. The steady view has a pivot too
    float distance, radius;
    bool orthographic; // in the orbit view alone. It shows as much as the perspective does at the pivot
    vec3s stood;       // where the eye was when it was steadied
    vec3s wall_normal; // with the pivot, the plane that it slides along
} camera;

// The line from the eye through a place on the screen, and what it meets.
typedef struct sight {
    vec3s from, dir;
    vec3s right, up; // the screen's
    sb_hit hit;
} sight;

void camera_start_walking(camera *camera, vec3s eye, vec3s forward);
// Frames the whole scene.
void camera_start_orbit(camera *camera, const sb_world *world);
// Starts to orbit the point in the middle of the view, from where the eye is.
void camera_circle_sight(camera *camera, const sb_world *world);

// Orbits the object, at a distance that shows it whole. The id 0 stands for the whole scene.
void camera_frame_object(camera *camera, const sb_world *world, sb_object object);

void camera_turn(camera *camera, float yaw, float pitch);
void camera_zoom(camera *camera, float notches);
// Drags the model by shares of the screen's height.
void camera_pan(camera *camera, float right, float down_share);

vec3s camera_forward(const camera *camera);
vec3s camera_right(const camera *camera);
// How much larger than life the can is. In orbit it keeps its size on the screen, whatever the model's.
float camera_scale(const camera *camera);
// What the camera sees, in a picture of this size.
sb_view camera_view(const camera *camera, int width, int height);
// Where a point is seen, from 0 to 1 across and down. False if it is behind the eye.
bool camera_project(const camera *camera, vec3s point, vec2s *seen);
// The unit direction through a place on the screen, or through where a point is seen. In an orthographic view it only
// stands for that place, and the sight along it is parallel to the view's axis.
vec3s camera_line_to(const camera *camera, vec3s point);
vec3s camera_line(const camera *camera, float x, float y);
// The sight from the eye along any unit direction.
sight camera_sight_along(const camera *camera, const sb_world *world, vec3s direction);
// `x` and `y` run from 0 to 1, across and down.
sight camera_sight(const camera *camera, const sb_world *world, float x, float y);
// The pose of a sheet that lies on the surface in sight, `lift` metres off it, or else hangs `fallback` metres ahead.
// It is upright on a wall and faces the player on a floor, before it is turned clockwise by `degrees`.
sb_pose camera_pose_in_sight(const sight *sight, float degrees, float lift, float fallback);

// The steady view holds still while a free pointer aims the can. It pans by sliding the eye along the wall, and zooms
// by narrowing the field of view, so the eye never goes through anything.
void camera_begin_steady(camera *camera, const sb_world *world);
// Puts the eye back where the player stands. It does nothing unless the view is steadied.
void camera_end_steady(camera *camera);

// Places on the screen run from 0 to 1, across and down.
// Slides the view so that what was seen at one place is seen at the other.
void camera_pan_steady(camera *camera, const sb_world *world, vec2s from, vec2s to);
// Zooms in by notches of the wheel, keeping what is seen at `fixed` there.
void camera_zoom_steady(camera *camera, const sb_world *world, float notches, vec2s fixed);
// Takes the view along with a player whose eye has been carried to `stood`, as in a train.
void camera_carry_steady(camera *camera, vec3s stood);
