#include "physics/ladder.h"

#define REACH 0.12f          // metres between the body and the ladder
#define LOWEST_REACH 0.5f    // metres below a ladder's foot from which it can be climbed
#define CLIMB_SPEED 1.7f     // metres a second
#define LOOKING_DOWN (-0.7f) // the y of a look that turns a climb into a descent

bool ladder_find(const static_geometry *statics, vec3s feet, float radius, vec3s *towards) {
    for (const static_mesh *part = statics->parts; part < statics->parts + statics->count; part++) {
        if (!part->ladder || feet.y < part->bounds.low.y - LOWEST_REACH || feet.y > part->bounds.high.y)
            continue;
        vec3s nearest = glms_vec3_minv(glms_vec3_maxv(feet, part->bounds.low), part->bounds.high);
        vec3s gap = spatial_level(glms_vec3_sub(nearest, feet));
        if (glms_vec3_norm(gap) < radius + REACH) {
            *towards = glms_vec3_normalize(gap);
            return true;
        }
    }
    return false;
}

float ladder_climb_speed(vec3s towards, vec3s walk, vec3s look) {
    float effort = glms_vec3_dot(towards, spatial_limit(spatial_level(walk), 1));
    if (fabsf(effort) < 0.3f)
        return 0;
    return CLIMB_SPEED * (glms_vec3_normalize(look).y < LOOKING_DOWN ? -fabsf(effort) : effort);
}
