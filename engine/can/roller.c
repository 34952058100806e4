#include "can/roller.h"

#include "base/error.h"
#include "base/hash.h"
#include "geometry/vector.h"

#include <spraybake/world.h>

// Lengths are in metres for a life-sized roller.
#define LANE 0.005f            // the sleeve is judged in strips this wide
#define HALF_THICKNESS 0.0085f // of a line
#define SOLID_SHARE 0.87f      // of a ray's radius; beyond it the film thins out into stipple
#define FILM 22.0f
#define GROOVE_REACH 0.014f
#define NAP_DEPTH 0.0016f // the pile reaches the bottom of a shallower groove
#define LOAD 2.5f         // the travel in which the sleeve gets as dry as it will

enum { MOST_LANES = 128 };

// Smooth noise from 0 to 1, with features one unit wide.
static float noise(uint64_t pattern, float x, float y) {
    float column = floorf(x), row = floorf(y), corners[4];
    for (int i = 0; i < 4; i++) {
        uint64_t stream =
            hash_mix(hash_mix(pattern, (uint64_t)((int64_t)column + i % 2)), (uint64_t)((int64_t)row + i / 2));
        corners[i] = hash_random(&stream, 0, 1);
    }
    float across = glm_smooth(x - column);
    return glm_lerp(glm_lerp(corners[0], corners[1], across), glm_lerp(corners[2], corners[3], across),
                    glm_smooth(y - row));
}

typedef struct contact {
    vec3s nozzle, aim, along; // `along` runs down the sleeve
    float distance, scale, nap;
    sb_object ignore;
} contact;

// The line is thick, so it keeps off a groove that lies just ahead of it or just behind.
static bool bridges_groove(sb_world *world, const contact *contact, float aside) {
    vec3s middle = v3_step(contact->nozzle, contact->along, aside),
          ahead = glms_vec3_cross(contact->aim, contact->along);
    for (int side = -1; side <= 1; side += 2) {
        vec3s from = v3_step(middle, ahead, (float)side * 0.45f * HALF_THICKNESS * contact->scale);
        sb_hit hit = sb_raycast(world, v3_out(from), v3_out(contact->aim), 1.6f * contact->distance, contact->ignore);
        if (sb_groove_depth(world, &hit, GROOVE_REACH * contact->scale) > NAP_DEPTH * contact->scale)
            return true;
    }
    return false;
}

// `place` runs from -1 at one end of the sleeve to 1 at the other.
static bool leaves_paint(const roller *roller, sb_world *world, const contact *contact, float place, float aside) {
    float x = aside / contact->scale, y = roller->travel, dry = contact->nap * (0.35f + 0.65f * fminf(y / LOAD, 1));
    // The ends run dry first, and the pile leaves streaks along the way that it rolls.
    float worn = noise(roller->pattern, x / 0.07f, y / 0.35f) * (0.25f + 0.75f * place * place);
    if (noise(roller->pattern + 1, x / 0.007f, y / 0.04f) < 0.42f * dry * worn)
        return false;
    return noise(roller->pattern + 2, x / 0.06f, y / 0.09f) > 0.62f * dry || !bridges_groove(world, contact, aside);
}

static sb_result lay_stretch(outlet *outlet, const contact *contact, sb_event ray, float from, float to,
                             sb_error *error) {
    float half_length = (to - from) / 2 / SOLID_SHARE;
    float half_thickness = glm_clamp(HALF_THICKNESS * contact->scale, 0.05f * half_length, half_length);
    ray.from = v3_out(v3_step(contact->nozzle, contact->along, (from + to) / 2));
    ray.angle = glm_clamp(glm_deg(atan2f(half_length, contact->distance)), 0.05f, 60);
    ray.fan = floorf(100 * (1 - half_thickness / half_length)) / 100;
    ray.amount = FILM * GLM_PIf / 3 * half_length * half_thickness;
    ray.grain = 1;
    return outlet_emit(outlet, &ray, contact->scale, error);
}

sb_result roller_lay(roller *roller, outlet *outlet, const sb_grip *grip, const sb_event *ray, float distance,
                     sb_error *error) {
    float moved = roller->lines ? glms_vec3_distance(v3_in(roller->nozzle), v3_in(grip->nozzle)) / grip->scale : 0;
    if (roller->lines && moved < 0.1f * ROLLER_SPACING && fabsf(grip->roll - roller->roll) < 0.2f)
        return SB_OK;
    roller->pattern = roller->lines++ ? roller->pattern : hash_mix(outlet->seed, 0);
    roller->travel += moved;
    roller->nozzle = grip->nozzle;
    roller->roll = grip->roll;

    vec3s aim = v3_unit(v3_in(ray->dir)), level = glms_vec3_cross(aim, GLMS_YUP);
    level = v3_unit(glms_vec3_norm2(level) > 1e-8f ? level : glms_vec3_cross(aim, v3(0, 0, -1)));
    contact contact = {v3_in(ray->from), aim,         glms_vec3_rotate(level, glm_rad(ray->roll), aim),
                       distance,         grip->scale, grip->nap,
                       grip->ignore};
    float half_width = distance * tanf(glm_rad(ray->angle));
    int lanes = (int)glm_clamp(2 * half_width / (LANE * grip->scale), 8, MOST_LANES), start = 0;
    float lane = 2 * half_width / (float)lanes;
    for (int i = 0; i <= lanes; i++) {
        float edge = (float)i * lane - half_width, aside = edge + lane / 2;
        if (i < lanes && leaves_paint(roller, outlet->world, &contact, aside / half_width, aside))
            continue;
        if (i > start)
            TRY(lay_stretch(outlet, &contact, *ray, (float)start * lane - half_width, edge, error));
        start = i + 1;
    }
    return SB_OK;
}
