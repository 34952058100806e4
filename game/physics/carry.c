#include "physics/carry.h"

// Metres from the eye, beyond the prop's own radius.
#define NEAREST 0.15f
#define USUAL 0.9f
#define FARTHEST 2.4f
#define BREAK_DISTANCE (PHYSICS_REACH + 0.5f)

#define GAIN 22.0f // a second: speed for each metre or radian still to go
#define MAX_SPEED 9.0f
#define MAX_SPIN 9.0f
#define MAX_ACCELERATION 70.0f
#define MAX_FORCE 900.0f // newtons, so that heavy things lag
#define MAX_SPIN_ACCELERATION 150.0f
#define DROP_SPEED 3.0f
#define THROW_SPEED 10.0f
#define THROW_MASS 7.0f // anything heavier leaves more slowly

void carry_init(carry *carry, dWorldID dynamics) {
    *carry = (struct carry){.pull = dJointCreateLMotor(dynamics, NULL),
                            .twist = dJointCreateAMotor(dynamics, NULL),
                            .look = {{0, 0, -1}},
                            .heading = glms_quat_identity()};
    dJointSetLMotorNumAxes(carry->pull, 3);
    dJointSetAMotorNumAxes(carry->twist, 3);
    for (int axis = 0; axis < 3; axis++) {
        dJointSetLMotorAxis(carry->pull, axis, 0, axis == 0, axis == 1, axis == 2);
        dJointSetAMotorAxis(carry->twist, axis, 0, axis == 0, axis == 1, axis == 2);
    }
}

void carry_look(carry *carry, vec3s look) {
    float length = glms_vec3_norm(look);
    if (!isnormal(length))
        return;
    carry->look = glms_vec3_divs(look, length);
    if (glms_vec3_norm(spatial_level(carry->look)) > 1e-4f)
        carry->heading = glms_quatv(atan2f(-look.x, -look.z), GLMS_YUP);
}

static void attach(carry *carry, dBodyID body) {
    dJointAttach(carry->pull, body, NULL);
    dJointAttach(carry->twist, body, NULL);
}

void carry_begin(carry *carry, prop *prop, vec3s eye) {
    carry->prop = prop;
    carry->rotation = glms_quat_mul(glms_quat_conjugate(carry->heading), prop->now.rotation);
    carry->distance = glm_min(glms_vec3_distance(eye, prop->now.position), prop->radius + USUAL);
    prop_set_mode(prop, PROP_CARRIED);
    attach(carry, prop->body);
}

void carry_turn(carry *carry, float yaw, float pitch) {
    versors about_up = glms_quatv(glm_rad(fmodf(yaw, 360)), GLMS_YUP);
    versors about_right = glms_quatv(glm_rad(fmodf(pitch, 360)), spatial_vector(1, 0, 0));
    carry->rotation = glms_quat_normalize(glms_quat_mul(glms_quat_mul(about_up, about_right), carry->rotation));
}

void carry_push(carry *carry, float metres) {
    float radius = carry->prop->radius;
    carry->distance = glm_clamp(carry->distance + metres, radius + NEAREST, radius + FARTHEST);
}

void carry_end(carry *carry, prop_mode mode) {
    prop *prop = carry->prop;
    prop_set_velocity(prop, spatial_limit(prop_velocity_at(prop, prop->now.position), DROP_SPEED), glms_vec3_zero());
    prop_set_mode(prop, mode);
    attach(carry, NULL);
    carry->prop = NULL;
}

void carry_throw(carry *carry, const character_controller *character) {
    prop *prop = carry->prop;
    carry_end(carry, PROP_AWAKE);
    float speed = THROW_SPEED * sqrtf(glm_min(THROW_MASS / prop->mass, 1));
    vec3s tumble = glms_quat_rotatev(carry->heading, spatial_vector(-0.25f * speed, 0, 0));
    prop_set_velocity(prop, vec_along(character->velocity, carry->look, speed), tumble);
}

// On the line of sight, but clear of the player's body when they look down or up.
static vec3s place_to_hold(const carry *carry, const character_controller *character) {
    vec3s forward = glms_quat_rotatev(carry->heading, spatial_vector(0, 0, -1));
    vec3s offset = glms_vec3_scale(carry->look, carry->distance);
    float back, front;
    hull_span(&carry->prop->shape, glms_quat_rotatev(glms_quat_conjugate(carry->rotation), spatial_vector(0, 0, -1)),
              &back, &front);
    float lacking = CHARACTER_CONTROLLER_RADIUS + 0.03f - back - glms_vec3_dot(offset, forward);
    return glms_vec3_add(character->eye, vec_along(offset, forward, glm_max(lacking, 0)));
}

// The velocity that closes `error` soon, and that `acceleration` can still brake in time.
static vec3s approach(vec3s error, float acceleration, float fastest) {
    return spatial_limit(glms_vec3_scale(error, GAIN), glm_min(sqrtf(acceleration * glms_vec3_norm(error)), fastest));
}

void carry_step(carry *carry, const character_controller *character) {
    prop *prop = carry->prop;
    if (glms_vec3_distance(character->eye, prop->now.position) > prop->radius + BREAK_DISTANCE) {
        carry_end(carry, PROP_AWAKE);
        return;
    }
    float acceleration = glm_min(MAX_ACCELERATION, MAX_FORCE / prop->mass);
    vec3s error = glms_vec3_sub(place_to_hold(carry, character), prop->now.position);
    vec3s eye_velocity = glms_vec3_scale(glms_vec3_sub(character->eye, character->eye_before), PHYSICS_RATE);
    vec3s velocity =
        spatial_limit(glms_vec3_add(approach(error, acceleration, MAX_SPEED), eye_velocity), PROP_MAX_SPEED);
    vec3s turn = spatial_turn_between(prop->now.rotation, glms_quat_mul(carry->heading, carry->rotation));
    vec3s spin = approach(turn, MAX_SPIN_ACCELERATION, MAX_SPIN);
    for (int axis = 0; axis < 3; axis++) {
        int group = dParamGroup * axis;
        dJointSetLMotorParam(carry->pull, group + dParamVel, velocity.raw[axis]);
        dJointSetLMotorParam(carry->pull, group + dParamFMax, acceleration * prop->mass);
        dJointSetAMotorParam(carry->twist, group + dParamVel, spin.raw[axis]);
        dJointSetAMotorParam(carry->twist, group + dParamFMax, MAX_SPIN_ACCELERATION * prop->inertia);
    }
}
