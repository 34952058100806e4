#include "effects/jet.h"

#include "base/basics.h"

#include <stdlib.h>

// Speed, in distances to the surface a second. With mist.comp's drag it gets there in about a twelfth of a second.
#define PACE 15.0f

static float between(unsigned *random, float low, float high) {
    return glm_lerp(low, high, (float)rand_r(random) / (float)RAND_MAX);
}

// Heads for a random place in the cone, widened by `stray` as a share of the flight.
static mist_particle launch(const jet *jet, float stray, float pace, unsigned *random) {
    float angle = between(random, 0, 2 * GLM_PIf), out = between(random, 0.05f, 1);
    vec3s flight = glms_vec3_sub(space_landing(&jet->cone, out * cosf(angle), out * sinf(angle)), jet->nozzle);
    vec3s aside = {{between(random, -1, 1), between(random, -1, 1), between(random, -1, 1)}};
    flight = vec_along(flight, aside, stray * glms_vec3_norm(flight));
    return (mist_particle){.position = jet->nozzle,
                           .velocity = glms_vec3_scale(flight, pace * between(random, 0.85f, 1.25f)),
                           .color = glms_vec3_lerp(jet->color, GLMS_VEC3_ONE, between(random, 0.08f, 0.35f))};
}

mist_particle jet_spray(const jet *jet, float seconds, unsigned *random) {
    float kind = between(random, 0, 1);
    bool lingers = kind < 0.36f;
    bool specks = kind > 0.68f;
    mist_particle particle = launch(jet, specks ? 0.09f : 0.04f, jet->cone.lands ? PACE : 0.6f * PACE, random);
    float flight = glms_vec3_distance(jet->nozzle, jet->cone.point);
    float footprint = glms_vec3_norm(jet->cone.wide) * jet->cone.depth;
    particle.age = -between(random, 0, seconds);
    particle.life = lingers ? between(random, 0.5f, JET_LONGEST_LIFE) : between(random, 0.1f, specks ? 0.35f : 0.15f);
    particle.radius = 0.0025f * jet->scale;
    particle.growth = fminf(0.5f * footprint / flight + 0.075f, 0.14f) * between(random, 0.7f, 1.2f);
    particle.sprite = specks ? MIST_SPECKS : MIST_PUFF;
    particle.opacity = (specks ? 0.7f : 0.17f) * (0.2f + 0.8f * jet->strength) / powf(jet->fineness, 0.85f);
    return particle;
}

mist_particle jet_burst(const jet *jet, unsigned *random) {
    bool drop = between(random, 0, 1) < 0.75f;
    mist_particle particle = launch(jet, 0.02f, (drop ? 0.8f : 1.3f) * PACE, random);
    particle.age = -between(random, 0, 0.08f);
    particle.life = between(random, 0.3f, 0.6f);
    particle.radius = between(random, 0.003f, 0.009f) * jet->scale / sqrtf(jet->fineness);
    particle.growth = drop ? 0.004f : 0.09f;
    particle.sprite = drop ? MIST_DROP : MIST_SPECKS;
    particle.opacity = drop ? 1 : 0.8f / jet->fineness;
    return particle;
}
