#include "play/viewfinder.h"

#include "base/basics.h"

#define STAND_OFF 0.03f // of the distance to the subject: how near the camera may come to a surface

void viewfinder_place(viewfinder *finder, vec3s eye, vec3s forward, float distance) {
    camera *camera = &finder->camera;
    camera_start_walking(camera, eye, forward);
    camera->mode = CAMERA_ORBIT;
    camera->distance = camera->radius = distance;
    camera->pivot = vec_along(eye, forward, distance);
    camera_turn(camera, 0, 0);
}

void viewfinder_set_lens(viewfinder *finder, float focal_length, float aspect) {
    finder->focal_length = glm_clamp(focal_length, VIEWFINDER_WIDEST, VIEWFINDER_LONGEST);
    finder->camera.aspect = aspect;
    finder->camera.fov = 2 * glm_deg(atanf(VIEWFINDER_HALF_FRAME / finder->focal_length / fmaxf(aspect, 1)));
}

void viewfinder_aim(viewfinder *finder, float right, float down) {
    camera *camera = &finder->camera;
    if (right == 0 && down == 0)
        return;
    vec3s eye = camera->eye;
    float degrees = glm_deg(2 * tanf(glm_rad(camera->fov / 2)));
    camera_turn(camera, -right * degrees, down * degrees);
    camera->eye = eye;
    camera->pivot = vec_along(eye, camera_forward(camera), camera->distance);
    finder->moved = true;
}

// A camera with a clearance may be behind a wall already, and sees through it.
static void go_to(viewfinder *finder, const sb_world *world, const camera *wanted) {
    vec3s way = glms_vec3_sub(wanted->eye, finder->camera.eye);
    float reach = glms_vec3_norm(way) + STAND_OFF * fminf(wanted->distance, 4);
    if (finder->clearance == 0 &&
        sb_raycast(world, vec_out(finder->camera.eye), vec_out(way), reach, (sb_object){0}).object.id)
        return;
    finder->camera = *wanted;
    finder->moved = true;
}

void viewfinder_circle(viewfinder *finder, const sb_world *world, float right, float down) {
    // One way at a time, so that the ground does not stop it from going round.
    for (int axis = 0; axis < 2; axis++) {
        camera wanted = finder->camera;
        camera_turn(&wanted, axis ? 0 : right, axis ? -down : 0);
        if ((axis ? down : right) != 0)
            go_to(finder, world, &wanted);
    }
}

void viewfinder_move(viewfinder *finder, const sb_world *world, float right, float up, float ahead) {
    const vec3s ways[] = {camera_right(&finder->camera), GLMS_YUP};
    const float shares[] = {right, up};
    for (int axis = 0; axis < 3; axis++) {
        camera wanted = finder->camera;
        // It keeps its pace as it nears the subject, and so can pass it.
        float pace = fmaxf(wanted.distance, wanted.radius / 2);
        if (axis < 2) {
            wanted.pivot = vec_along(wanted.pivot, ways[axis], shares[axis] * pace);
        } else {
            vec3s eye = vec_along(wanted.eye, camera_forward(&wanted), ahead * pace);
            wanted.distance = fmaxf(wanted.distance - ahead * pace, wanted.radius / 4);
            wanted.pivot = vec_along(eye, camera_forward(&wanted), wanted.distance);
        }
        camera_turn(&wanted, 0, 0);
        if ((axis < 2 ? shares[axis] : ahead) != 0)
            go_to(finder, world, &wanted);
    }
}

sb_view viewfinder_view(const viewfinder *finder, const sb_world *world, int width, int height) {
    const camera *camera = &finder->camera;
    sb_view view = camera_view(camera, width, height);
    view.near_clip = finder->clearance > 0 ? fmaxf(0, camera->distance - finder->clearance) : 0;
    view.exposure = finder->exposure;
    view.blur = finder->blur;
    sight sight = camera_sight(camera, world, finder->focus.x, finder->focus.y);
    view.focus = sight.hit.object.id ? sight.hit.distance * glms_vec3_dot(sight.dir, camera_forward(camera)) : 0;
    return view;
}
