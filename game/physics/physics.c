#include "physics/physics.h"

#include "physics/carry.h"
#include "physics/train_contact.h"

#define MAX_CATCH_UP 0.3    // seconds simulated in one update; the rest of a longer frame is skipped
#define STRAYED 0.5f        // metres
#define LANDING_SLACK 0.02f // metres above the underside from which the ground is looked for
#define LONGEST_DROP 100.0f
#define PUBLISH_RATE 60 // poses a second, for each prop

struct physics {
    gate *gate;
    const sb_world *world;
    solver solver;
    character_controller character;
    carry carry;
    train train;
    physics_state state;
    double pending_steps; // the part of a step that real time is ahead by
    double pending_poses;
    bool replaying; // the last update was `player_only`
};

static bool is_finite(sb_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static void refresh_state(physics *physics) {
    physics_state *state = &physics->state;
    const character_controller *character = &physics->character;
    vec3s eye = glms_vec3_lerp(character->eye_before, character->eye, (float)physics->pending_steps);
    state->eye = vec_out(physics->replaying ? eye : train_contact_eye(&physics->train, character, eye));
    state->feet = vec_out(character->feet);
    state->velocity = vec_out(character->velocity);
    state->grounded = character->grounded;
    state->crouched = character->crouched;
    state->held = physics->carry.prop ? physics->carry.prop->object : (sb_object){0};
    state->awake = 0;
    for (uint32_t i = 0; i < physics->solver.prop_count; i++)
        state->awake += prop_moves(&physics->solver.props[i]) || physics->solver.props[i].unpublished;
}

sb_result physics_create(gate *gate, sb_vec3 eye, physics **created, sb_error *error) {
    *created = NULL;
    if (!is_finite(eye))
        return FAIL(error, SB_ERROR_ARGUMENT, "the player's position is not finite");
    physics *physics = calloc(1, sizeof *physics);
    if (!physics || !dInitODE2(0)) {
        free(physics);
        return FAIL(error, SB_ERROR_MEMORY, "physics: out of memory");
    }
    physics->gate = gate;
    physics->world = gate->world;
    if (!solver_init(&physics->solver, gate->world, &physics->state) ||
        !dAllocateODEDataForThread(dAllocateFlagCollisionData)) {
        physics_destroy(physics);
        return FAIL(error, SB_ERROR_MEMORY, "physics: out of memory");
    }
    character_controller_init(&physics->character);
    carry_init(&physics->carry, physics->solver.dynamics);
    static_geometry_ensure_ground(&physics->solver.statics, gate->world, eye);
    physics_sync(physics);
    physics_place_player(physics, eye);
    *created = physics;
    return SB_OK;
}

void physics_destroy(physics *physics) {
    if (!physics)
        return;
    free(physics->train.model.parts);
    solver_free(&physics->solver);
    free(physics->character.nearby.triangles);
    free(physics);
    dCloseODE();
}

sb_result physics_add_train(physics *physics, const sb_pose *start_poses, sb_error *error) {
    free(physics->train.model.parts);
    bool made = train_init(&physics->train, physics->world, start_poses, &physics->state.train);
    return made ? SB_OK : FAIL(error, SB_ERROR_MEMORY, "physics: out of memory");
}

const physics_state *physics_get_state(const physics *physics) {
    return &physics->state;
}

void physics_place_player(physics *physics, sb_vec3 eye) {
    if (!is_finite(eye))
        return;
    physics_let_go(physics, PHYSICS_DROP);
    static_geometry_ensure_ground(&physics->solver.statics, physics->world, eye);
    character_controller_place(&physics->character, &physics->solver, vec_in(eye));
    refresh_state(physics);
}

void physics_sync(physics *physics) {
    physics_let_go(physics, PHYSICS_DROP);
    solver_sync(&physics->solver);
    train_sync(&physics->train);
    physics->replaying = false;
    refresh_state(physics);
}

static void follow_world(physics *physics) {
    physics_let_go(physics, PHYSICS_DROP);
    static_geometry_sync(&physics->solver.statics);
    for (uint32_t i = 0; i < physics->solver.prop_count; i++) {
        prop_take_pose(&physics->solver.props[i]);
        prop_set_mode(&physics->solver.props[i], PROP_FROZEN);
    }
    physics->replaying = true;
}

static void step(physics *physics, const physics_input *input) {
    if (!physics->replaying) {
        train_step(&physics->train, &physics->solver.statics,
                   physics->train.follows ? TRAIN_OUTSIDE
                                          : train_contact_presence(&physics->train, &physics->character));
        train_contact_step(&physics->train, &physics->character, &physics->solver);
    }
    character_controller_step(&physics->character, &physics->solver, input);
    if (physics->carry.prop)
        carry_step(&physics->carry, &physics->character);
    solver_step(&physics->solver, &physics->character.placed);
}

static void publish_props(physics *physics, double seconds) {
    // Some is carried over, so that a 60 Hz display whose frames come unevenly still gets a pose in each.
    physics->pending_poses += seconds * PUBLISH_RATE;
    if (physics->pending_poses < 1)
        return;
    physics->pending_poses = fmin(physics->pending_poses - 1, 0.75);
    for (uint32_t i = 0; i < physics->solver.prop_count; i++)
        if (physics->solver.props[i].unpublished)
            prop_publish(&physics->solver.props[i], physics->gate, (float)physics->pending_steps);
}

sb_result physics_update(physics *physics, const physics_input *input, double seconds, sb_error *error) {
    physics->state.sound_count = 0;
    physics->state.train.cue = PHYSICS_CUE_NONE;
    if (!(seconds >= 0))
        return FAIL(error, SB_ERROR_ARGUMENT, "a frame's length must be 0 seconds or more");
    if (input->player_only)
        follow_world(physics);
    else if (physics->replaying)
        physics_sync(physics);
    carry_look(&physics->carry, vec_in(input->look));
    if (input->jump)
        character_controller_press_jump(&physics->character);

    seconds = fmin(seconds, MAX_CATCH_UP);
    physics->pending_steps += seconds * PHYSICS_RATE;
    int steps = (int)(physics->pending_steps + 1e-6); // frames that add up to a whole step make one, despite rounding
    physics->pending_steps -= steps;
    for (int i = 0; i < steps; i++)
        step(physics, input);

    publish_props(physics, seconds);
    if (physics->replaying)
        train_follow(&physics->train, physics->world, physics->character.eye, seconds);
    else
        train_publish(&physics->train, physics->gate, physics->character.eye, seconds,
                      (float)physics->pending_steps * PHYSICS_STEP);
    refresh_state(physics);
    if (!physics->solver.statics.out_of_memory)
        return SB_OK;
    physics->solver.statics.out_of_memory = false;
    return FAIL(error, SB_ERROR_MEMORY, "physics: out of memory");
}

// The prop that is seen, or else the nearest whose hull the look passes through: one with gaps is easy to catch.
static prop *find_target(const physics *physics) {
    vec3s eye = vec_in(physics->state.eye), look = physics->carry.look;
    sb_hit seen = sb_raycast(physics->world, physics->state.eye, vec_out(look), PHYSICS_REACH, (sb_object){0});
    float nearest = seen.object.id ? seen.distance : PHYSICS_REACH;
    prop *target = NULL;
    for (uint32_t i = 0; i < physics->solver.prop_count; i++) {
        prop *prop = &physics->solver.props[i];
        if (prop->object.id == seen.object.id) {
            target = prop;
            break;
        }
        float distance = hull_ray(&prop->placed, eye, look);
        if (distance < nearest && prop->info->visible) {
            nearest = distance;
            target = prop;
        }
    }
    // Lifting what one stands on, or has just jumped from, would be a way to fly.
    return physics->replaying || target == physics->character.ground || (target && target->taken) ? NULL : target;
}

sb_object physics_target(const physics *physics) {
    const prop *target = find_target(physics);
    return target ? target->object : (sb_object){0};
}

bool physics_grab(physics *physics) {
    prop *target = physics->carry.prop ? NULL : find_target(physics);
    if (target)
        carry_begin(&physics->carry, target, physics->character.eye);
    refresh_state(physics);
    return target != NULL;
}

void physics_turn(physics *physics, float yaw, float pitch) {
    if (physics->carry.prop && isfinite(yaw) && isfinite(pitch))
        carry_turn(&physics->carry, yaw, pitch);
}

void physics_push(physics *physics, float metres) {
    if (physics->carry.prop && isfinite(metres))
        carry_push(&physics->carry, metres);
}

void physics_let_go(physics *physics, physics_release how) {
    if (physics->carry.prop && how == PHYSICS_THROW)
        carry_throw(&physics->carry, &physics->character);
    else if (physics->carry.prop)
        carry_end(&physics->carry, how == PHYSICS_FREEZE ? PROP_FROZEN : PROP_AWAKE);
    refresh_state(physics);
}

physics_control physics_control_target(const physics *physics) {
    if (!physics->train.model.lever.id || physics->replaying || physics->carry.prop || find_target(physics))
        return PHYSICS_CONTROL_NONE;
    vec3s look = physics->carry.look;
    sb_hit seen = sb_raycast(physics->world, physics->state.eye, vec_out(look), PHYSICS_REACH, (sb_object){0});
    return train_target(&physics->train, vec_in(physics->state.eye), look, &seen);
}

const char *physics_use(physics *physics) {
    physics_control control = physics_control_target(physics);
    const char *refusal =
        control == PHYSICS_CONTROL_NONE ? "Nothing is within reach" : train_use(&physics->train, control);
    physics->state.train_uses += !refusal;
    return refusal;
}

sb_vec3 physics_train_shift(const physics *physics, sb_object object) {
    const train_part *part = train_find(&physics->train, object);
    return part ? vec_out(physics->train.cars[part->car].shift) : (sb_vec3){0};
}

bool physics_find_landing(const physics *physics, physics_landing *landing) {
    const prop *prop = physics->carry.prop;
    if (!prop)
        return false;
    // The footprint is the prop's extent along its own axis that is nearest to level, and across that.
    vec3s along = spatial_level(glms_quat_rotatev(prop->now.rotation, spatial_vector(1, 0, 0)));
    if (glms_vec3_norm(along) < 0.7f)
        along = spatial_level(glms_quat_rotatev(prop->now.rotation, spatial_vector(0, 0, 1)));
    along = glms_vec3_normalize(along);
    vec3s across = glms_vec3_cross(GLMS_YUP, along), corners[4];
    float spans[2][2], bottom = prop->placed.bounds.low.y, drop = INFINITY;
    hull_span(&prop->placed, along, &spans[0][0], &spans[0][1]);
    hull_span(&prop->placed, across, &spans[1][0], &spans[1][1]);
    for (int i = 0; i < 4; i++)
        corners[i] = vec_along(vec_along(spatial_vector(0, bottom, 0), along, spans[0][i == 1 || i == 2]), across,
                               spans[1][i / 2]);
    vec3s middle = glms_vec3_center(corners[0], corners[2]);
    for (int i = 0; i <= 4; i++) {
        vec3s from = vec_along(i < 4 ? glms_vec3_lerp(middle, corners[i], 0.7f) : middle, GLMS_YUP, LANDING_SLACK);
        sb_hit hit = sb_raycast(physics->world, vec_out(from), (sb_vec3){0, -1, 0}, LONGEST_DROP, prop->object);
        drop = hit.object.id ? fminf(drop, hit.distance - LANDING_SLACK) : drop;
    }
    landing->under_prop = vec_out(middle);
    for (int i = 0; i < 4; i++)
        landing->corners[i] = vec_out(vec_along(corners[i], GLMS_YUP, -drop));
    return isfinite(drop);
}

static prop *farthest_stray(const solver *solver, const sb_pose *start_poses) {
    prop *stray = NULL;
    float farthest = STRAYED;
    for (prop *prop = solver->props; prop < solver->props + solver->prop_count; prop++) {
        float distance =
            glms_vec3_distance(vec_in(prop->info->pose.position), vec_in(start_poses[prop->info->index].position));
        if (prop->mode != PROP_CARRIED && !prop->taken && distance > farthest) {
            farthest = distance;
            stray = prop;
        }
    }
    return stray;
}

sb_object physics_send_home(physics *physics, const sb_pose *start_poses) {
    solver *solver = &physics->solver;
    prop *stray = farthest_stray(solver, start_poses);
    if (!stray)
        return (sb_object){0};
    // Whatever rested on it must fall.
    for (prop *prop = solver->props; prop < solver->props + solver->prop_count; prop++)
        if (prop->mode == PROP_ASLEEP &&
            glms_vec3_distance(prop->now.position, stray->now.position) < prop->radius + stray->radius)
            prop_set_mode(prop, PROP_AWAKE);
    prop_put_pose(stray, start_poses[stray->info->index]);
    prop_set_mode(stray, PROP_AWAKE);
    refresh_state(physics);
    return stray->object;
}

void physics_wake_all(physics *physics) {
    for (uint32_t i = 0; i < physics->solver.prop_count; i++)
        if (!prop_moves(&physics->solver.props[i]))
            prop_set_mode(&physics->solver.props[i], PROP_AWAKE);
    refresh_state(physics);
}

bool physics_get_timetable(const physics *physics, physics_timetable *timetable) {
    const train *train = &physics->train;
    *timetable = (physics_timetable){train->phase, (uint32_t)train->leg, train->seconds, train->doors_seconds};
    return train->model.car_count > 0;
}

bool physics_share(physics *physics, const physics_company *company) {
    bool kept = true;
    for (prop *prop = physics->solver.props; prop < physics->solver.props + physics->solver.prop_count; prop++) {
        bool taken = false;
        for (int i = 0; i < company->held_count; i++)
            taken |= company->held[i].id == prop->object.id;
        if (taken && prop == physics->carry.prop) {
            physics_let_go(physics, PHYSICS_DROP);
            kept = false;
        }
        prop_follow(prop, taken);
    }
    physics->train.follows = company->follows_train;
    if (company->timetable)
        train_set_timetable(&physics->train, company->timetable);
    return kept;
}
