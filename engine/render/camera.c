#include "render/camera.h"

static float distance_to_box(box bounds, vec3s point) {
    return glms_vec3_distance(point, glms_vec3_minv(glms_vec3_maxv(point, bounds.low), bounds.high));
}

// Returns the box around all objects, or one of 2 m if there are none. `gap` gets the distance from `eye` to the
// nearest object's box.
static box scene_bounds(const scene *scene, vec3s eye, float *gap) {
    box all = box_empty();
    *gap = FLT_MAX;
    for (size_t i = 0; i < scene->objects.count; i++) {
        if (!scene_object_is_shown(scene->objects.items[i]))
            continue;
        box bounds = camera_bounds_of(scene->objects.items[i]);
        all = box_join(all, bounds);
        *gap = fminf(*gap, distance_to_box(bounds, eye));
    }
    if (*gap < FLT_MAX)
        return all;
    *gap = 0;
    return (box){v3(-1, -1, -1), v3(1, 1, 1)};
}

camera camera_make(const scene *scene, vec3s eye, vec3s forward, vec3s up, float slope, int width, int height) {
    float gap, aspect = (float)width / (float)height;
    box all = scene_bounds(scene, eye, &gap);
    float size = glms_vec3_distance(all.low, all.high);
    camera made = {.eye = eye, .forward = forward, .width = width, .height = height};
    // Both planes leave room for what the host draws around the objects.
    made.near = fmaxf(fmaxf(fminf(0.04f, size * 2e-3f), size * 5e-5f), gap * 0.02f);
    made.far = fmaxf((distance_to_box(all, eye) + size) * 4, made.near * 2000);
    vec3s right = v3_unit(glms_vec3_cross(forward, up));
    made.right = glms_vec3_scale(right, slope * aspect);
    made.up = glms_vec3_scale(glms_vec3_cross(right, forward), slope);
    made.turn = glms_look(v3(0, 0, 0), forward, glms_vec3_cross(right, forward));
    made.projection = glms_perspective(2 * atanf(slope), aspect, made.near, made.far);
    made.clip_from_offset = glms_mat4_mul(made.projection, made.turn);
    return made;
}

camera camera_of_view(const scene *scene, const sb_view *view, int width, int height) {
    vec3s eye = v3_in(view->eye), forward = v3_unit(glms_vec3_sub(v3_in(view->target), eye));
    vec3s up = hypotf(forward.x, forward.z) > 1e-6f ? v3(0, 1, 0) : v3(0, 0, forward.y);
    camera made = camera_make(scene, eye, forward, up, tanf(glm_rad(view->fov) / 2), view->width, view->height);
    float aspect = (float)view->width / (float)view->height, half = view->orthographic / 2;
    made.near = fmaxf(half > 0 ? 0 : made.near, view->near_clip);
    made.far = fmaxf(made.far, made.near * 2);
    made.spread = half / glms_vec3_norm(made.up);
    if (half > 0)
        made.projection = glms_ortho(-half * aspect, half * aspect, -half, half, made.near, made.far);
    else if (made.near == view->near_clip)
        made.projection = glms_perspective(glm_rad(view->fov), aspect, made.near, made.far);
    made.clip_from_offset = glms_mat4_mul(made.projection, made.turn);
    made.width = width;
    made.height = height;
    return made;
}

box camera_project_box(const camera *camera, box bounds) {
    pose flatten = {glms_mat4_pick3(camera->clip_from_offset), glms_vec3(camera->clip_from_offset.col[3])};
    return box_placed((box){glms_vec3_sub(bounds.low, camera->eye), glms_vec3_sub(bounds.high, camera->eye)}, &flatten);
}

mat4s camera_map_from_world(const camera *camera) {
    mat4s map_from_clip = glms_scale_uni(glms_translate_make(v3(0.5f, 0.5f, 0.5f)), 0.5f);
    return glms_translate(glms_mat4_mul(map_from_clip, camera->clip_from_offset), glms_vec3_negate(camera->eye));
}

void camera_frame(sb_view *view, const scene *scene) {
    const float margin = 1.12f;
    float gap;
    box all = scene_bounds(scene, v3(0, 0, 0), &gap);
    vec3s center = box_center(all), half = glms_vec3_sub(all.high, center);
    // From the front, turned towards whichever side of the box shows the most.
    float front = half.x * half.y, side = half.z * half.y, top = half.x * half.z;
    vec3s back = v3_unit(v3(side > 2 * front ? 1.4f : 0.5f, top > 3 * fmaxf(front, side) ? 0.9f : 0.3f, 1));
    vec3s right = v3_unit(v3(back.z, 0, -back.x)), up = glms_vec3_cross(back, right);
    float tall = tanf(glm_rad(view->fov) / 2) / margin, wide = tall * (float)view->width / (float)view->height;
    float distance = glms_vec3_norm(half) * 1.2f;
    for (size_t i = 0; i < scene->objects.count; i++) {
        const object *object = scene->objects.items[i];
        const mesh *mesh = &object->shape->surface.mesh;
        for (uint32_t vertex = 0; vertex < mesh->vertex_count && scene_object_is_shown(object); vertex++) {
            vec3s at = glms_vec3_sub(pose_point(&object->pose, mesh->positions[vertex]), center);
            float room = glm_max(fabsf(glms_vec3_dot(at, right)) / wide, fabsf(glms_vec3_dot(at, up)) / tall);
            distance = glm_max(distance, glms_vec3_dot(at, back) + room);
        }
    }
    view->target = v3_out(center);
    view->eye = v3_out(v3_step(center, back, distance));
}
