#include "physics/train_contact.h"

// Metres and seconds.
#define CLEARANCE 0.2f    // kept beside a moving car
#define WEDGE_LENGTH 0.8f // at the least; it grows with the speed
#define WEDGE_TIME 0.5f
#define COUPLING 0.35f // beyond each end of a car still counts as the car
#define HEADROOM 1.5f  // above a car, within which a jump still rides with it
#define DOORWAY 0.45f  // inside a car's wall
#define PUSH_SPEED 10.0f
#define PROP_SPEED 2.5f // at which a standing train would push a prop; a running one adds a share of its own speed
#define PROP_HOP 2.4f   // upwards, to clear a rail

static bool is_over(const train_car *car, vec3s local, float beyond_ends, float beyond_sides) {
    return local.x > car->bounds.low.x - beyond_ends && local.x < car->bounds.high.x + beyond_ends &&
           local.z > car->bounds.low.z - beyond_sides && local.z < car->bounds.high.z + beyond_sides;
}

// The car that a point rode in before the last step, or after it; or -1.
static int find_car(const train *train, vec3s point, bool before, float beyond_sides) {
    for (int i = 0; i < train->model.car_count; i++) {
        const train_car *car = &train->model.cars[i];
        vec3s local = spatial_apply(spatial_invert(before ? train->cars[i].before : train->cars[i].now), point);
        if (is_over(car, local, COUPLING, beyond_sides) && local.y > car->floor - 0.1f &&
            local.y < car->bounds.high.y + HEADROOM)
            return i;
    }
    return -1;
}

static rigid_transform last_move(const train_motion *car) {
    return spatial_compose(car->now, spatial_invert(car->before));
}

static float speed_of(const train_motion *car) {
    return glms_vec3_distance(car->now.position, car->before.position) * PHYSICS_RATE;
}

// The sideways move that takes a body of `radius` at `point` out of a car's way. `struck` tells that the point is
// within the car itself.
static vec3s way_out(const train *train, int index, vec3s point, float radius, bool *struck) {
    const train_car *car = &train->model.cars[index];
    const train_motion *motion = &train->cars[index];
    rigid_transform from_world = spatial_invert(motion->now);
    vec3s local = spatial_apply(from_world, point);
    bool level = local.y > -2 && local.y < car->bounds.high.y;
    *struck = level && is_over(car, local, -0.1f, -0.1f);
    if (!level || !(*struck || train->phase == TRAIN_RUNNING))
        return glms_vec3_zero();
    bool forwards = spatial_apply(from_world, motion->before.position).x < 0;
    float past_front = local.x - car->bounds.high.x, past_back = car->bounds.low.x - local.x;
    float ahead = (forwards ? past_front : past_back) - radius - COUPLING, behind = forwards ? past_back : past_front;
    float share = behind > COUPLING ? 0 : glm_clamp_zo(1 - ahead / (WEDGE_LENGTH + WEDGE_TIME * speed_of(motion)));
    float aside = local.z - (car->bounds.low.z + car->bounds.high.z) / 2;
    float needed = share * ((car->bounds.high.z - car->bounds.low.z) / 2 + radius + CLEARANCE);
    return glms_quat_rotatev(motion->now.rotation,
                             spatial_vector(0, 0, copysignf(fmaxf(needed - fabsf(aside), 0), aside)));
}

static void meet_player(const train *train, character_controller *character, solver *solver) {
    int aboard = find_car(train, character->feet, true, 0.1f);
    if (aboard >= 0 && speed_of(&train->cars[aboard]) > 0)
        character_controller_carry(character, last_move(&train->cars[aboard]));
    for (int i = 0; i < train->model.car_count && aboard < 0; i++) {
        bool struck;
        vec3s move = way_out(train, i, character->feet, CHARACTER_CONTROLLER_RADIUS, &struck);
        if (glms_vec3_norm(move) > 0)
            character_controller_push(character, solver,
                                      struck ? move : spatial_limit(move, PUSH_SPEED * PHYSICS_STEP));
    }
}

static void shift_prop(prop *prop, rigid_transform move) {
    vec3s linear = spatial_from_ode(dBodyGetLinearVel(prop->body));
    vec3s angular = spatial_from_ode(dBodyGetAngularVel(prop->body));
    prop_put(prop, spatial_compose(move, prop->now));
    prop_set_velocity(prop, linear, angular);
    prop->anchor = spatial_compose(move, prop->anchor);
    prop->unpublished = true;
}

static void knock_prop(prop *prop, vec3s way, float train_speed) {
    bool rested = !prop_moves(prop) || prop->supported;
    if (prop->mode != PROP_AWAKE)
        prop_set_mode(prop, PROP_AWAKE);
    vec3s velocity = spatial_from_ode(dBodyGetLinearVel(prop->body));
    float lacking = PROP_SPEED + 0.3f * train_speed - glms_vec3_dot(velocity, way);
    if (lacking <= 0)
        return;
    velocity = vec_along(velocity, way, lacking);
    velocity.y = rested ? fmaxf(velocity.y, PROP_HOP) : velocity.y;
    prop_set_velocity(prop, velocity, spatial_from_ode(dBodyGetAngularVel(prop->body)));
}

static void meet_prop(const train *train, prop *prop) {
    int aboard = find_car(train, prop->now.position, true, 0);
    if (aboard >= 0)
        shift_prop(prop, last_move(&train->cars[aboard]));
    for (int i = 0; i < train->model.car_count && aboard < 0 && prop->mode != PROP_CARRIED; i++) {
        bool struck;
        vec3s move = way_out(train, i, prop->now.position, 0.8f * prop->radius, &struck);
        if (glms_vec3_norm(move) == 0)
            continue;
        knock_prop(prop, glms_vec3_normalize(move), speed_of(&train->cars[i]));
        if (struck)
            shift_prop(prop, (rigid_transform){vec_along(move, GLMS_YUP, 0.2f), glms_quat_identity()});
    }
}

void train_contact_step(const train *train, character_controller *character, solver *solver) {
    meet_player(train, character, solver);
    for (uint32_t i = 0; i < solver->prop_count && train->phase == TRAIN_RUNNING; i++)
        meet_prop(train, &solver->props[i]);
}

train_presence train_contact_presence(const train *train, const character_controller *character) {
    int aboard = find_car(train, character->feet, false, CHARACTER_CONTROLLER_RADIUS - 0.05f);
    if (aboard < 0)
        return TRAIN_OUTSIDE;
    const train_car *car = &train->model.cars[aboard];
    vec3s local = spatial_apply(spatial_invert(train->cars[aboard].now), character->feet);
    if (local.y > car->bounds.high.y - 0.6f) // on the roof
        return TRAIN_OUTSIDE;
    return is_over(car, local, COUPLING, -DOORWAY) ? TRAIN_INSIDE : TRAIN_IN_DOORWAY;
}

vec3s train_contact_eye(const train *train, const character_controller *character, vec3s eye) {
    int aboard = train->phase == TRAIN_RUNNING ? find_car(train, character->feet, false, 0.1f) : -1;
    if (aboard < 0)
        return eye;
    return spatial_apply(train->cars[aboard].shown, spatial_apply(spatial_invert(train->cars[aboard].now), eye));
}
