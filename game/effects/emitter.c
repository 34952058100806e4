#include "effects/emitter.h"

#include "base/basics.h"

#include <stdlib.h>

// Speed, in distances to the surface a second. With mist.comp's drag it gets there in about a twelfth of a second.
#define LAUNCH_SPEED 15.0f

static float between(unsigned *random, float low, float high) {
    return glm_lerp(low, high, (float)rand_r(random) / (float)RAND_MAX);
}

// Heads for a random place in the cone, widened by `stray` as a share of the flight.
static mist_particle launch(const emitter *emitter, float stray, float speed, unsigned *random) {
    float angle = between(random, 0, 2 * GLM_PIf), out = between(random, 0.05f, 1);
    vec3s travel =
        glms_vec3_sub(projection_landing(&emitter->cone, out * cosf(angle), out * sinf(angle)), emitter->nozzle);
    vec3s aside = {{between(random, -1, 1), between(random, -1, 1), between(random, -1, 1)}};
    travel = vec_along(travel, aside, stray * glms_vec3_norm(travel));
    return (mist_particle){.position = emitter->nozzle,
                           .velocity = glms_vec3_scale(travel, speed * between(random, 0.85f, 1.25f)),
                           .color = glms_vec3_lerp(emitter->color, GLMS_VEC3_ONE, between(random, 0.08f, 0.35f))};
}

mist_particle emitter_spray(const emitter *emitter, float seconds, unsigned *random) {
    float kind = between(random, 0, 1);
    bool lingers = kind < 0.36f;
    bool specks = kind > 0.68f;
    mist_particle particle =
        launch(emitter, specks ? 0.09f : 0.04f, emitter->cone.lands ? LAUNCH_SPEED : 0.6f * LAUNCH_SPEED, random);
    float travel = glms_vec3_distance(emitter->nozzle, emitter->cone.point);
    float footprint = glms_vec3_norm(emitter->cone.wide) * emitter->cone.depth;
    particle.age = -between(random, 0, seconds);
    particle.life =
        lingers ? between(random, 0.5f, EMITTER_LONGEST_LIFE) : between(random, 0.1f, specks ? 0.35f : 0.15f);
    particle.radius = 0.0025f * emitter->scale;
    particle.growth = fminf(0.5f * footprint / travel + 0.075f, 0.14f) * between(random, 0.7f, 1.2f);
    particle.sprite = specks ? MIST_SPECKS : MIST_PUFF;
    particle.opacity = (specks ? 0.7f : 0.17f) * (0.2f + 0.8f * emitter->strength) / powf(emitter->fineness, 0.85f);
    return particle;
}

mist_particle emitter_burst(const emitter *emitter, unsigned *random) {
    bool drop = between(random, 0, 1) < 0.75f;
    mist_particle particle = launch(emitter, 0.02f, (drop ? 0.8f : 1.3f) * LAUNCH_SPEED, random);
    particle.age = -between(random, 0, 0.08f);
    particle.life = between(random, 0.3f, 0.6f);
    particle.radius = between(random, 0.003f, 0.009f) * emitter->scale / sqrtf(emitter->fineness);
    particle.growth = drop ? 0.004f : 0.09f;
    particle.sprite = drop ? MIST_DROP : MIST_SPECKS;
    particle.opacity = drop ? 1 : 0.8f / emitter->fineness;
    return particle;
}
