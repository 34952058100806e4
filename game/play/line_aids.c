#include "play/line_aids.h"

#include "base/basics.h"

#define LONGEST_LAG 0.3f // seconds: the time constant of the low-pass filter, at full smoothing
#define RULER_STEP 0.02f // metres
#define RULER_SPEED 0.7f // metres a second, at which every cap draws a solid line that does not drip
#define MAX_STEPS 1000

sight line_aids_smooth(line_aids *aids, const camera *camera, const sb_world *world, sight wanted, float smoothing,
                       float seconds) {
    if (smoothing <= 0) {
        aids->direction = wanted.dir;
        return wanted;
    }
    aids->direction =
        glms_vec3_normalize(glms_vec3_lerp(wanted.dir, aids->direction, expf(-seconds / (smoothing * LONGEST_LAG))));
    return camera_sight_along(camera, world, aids->direction);
}

int line_aids_count_steps(const line_aids *aids, vec3s end, float scale, float *seconds) {
    float length = fminf(glms_vec3_distance(aids->anchor, end) / scale, RULER_STEP * MAX_STEPS);
    int steps = 1 + (int)(length / RULER_STEP);
    *seconds = length / RULER_SPEED / (float)steps;
    return steps;
}

sight line_aids_sight_at(const line_aids *aids, const camera *camera, const sb_world *world, vec3s end, float share) {
    vec3s point = glms_vec3_lerp(aids->anchor, end, share);
    return camera_sight_along(camera, world, glms_vec3_normalize(glms_vec3_sub(point, camera->eye)));
}
