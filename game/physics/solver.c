#include "physics/solver.h"

#define GRAVITY 9.81
#define ITERATIONS 40
#define FRICTION 0.6
#define CARRIED_FRICTION 0.05 // it glides along a wall that it is pressed to
#define RESTITUTION 0.2f
#define STATIC_CONTACTS 12
#define PAIR_CONTACTS 8

#define NEAR 0.012f       // metres within which things at rest count as neighbours
#define REST_GAP 0.0003f  // kept between things, so that they slide over the joints in a floor
#define PUSH_OUT 0.15f    // the share of an overlap that one step undoes
#define MAX_PUSH_OUT 0.8f // metres a second
#define AUDIBLE_SPEED 0.5f
#define LOUDEST_SPEED 7.0f

// A prop sleeps once none of its corners has strayed this far for this long.
#define STILL_DISTANCE 0.002f
#define STILL_STEPS (PHYSICS_RATE / 2)

bool solver_init(solver *solver, const sb_world *world, physics_state *state) {
    *solver = (struct solver){.dynamics = dWorldCreate(), .joints = dJointGroupCreate(0), .state = state};
    dWorldSetGravity(solver->dynamics, 0, -GRAVITY, 0);
    dWorldSetCFM(solver->dynamics, 1e-6);
    dWorldSetQuickStepNumIterations(solver->dynamics, ITERATIONS);
    dWorldSetQuickStepW(solver->dynamics, 1);
    dWorldSetDamping(solver->dynamics, 0.05 / PHYSICS_RATE, 0.6 / PHYSICS_RATE);
    if (!static_geometry_init(&solver->statics, world))
        return false;
    size_t most = sb_object_count(world) - solver->statics.count + 1;
    solver->props = calloc(most, sizeof *solver->props);
    solver->moving = calloc(most, sizeof *solver->moving);
    if (!solver->props || !solver->moving)
        return false;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        const sb_object_info *info = sb_object_get_info(world, sb_object_at(world, i));
        if (info && info->prop && !info->hidden_note[0] && info->geometry->triangle_count > 0)
            prop_init(&solver->props[solver->prop_count++], world, sb_object_at(world, i), solver->dynamics);
    }
    return true;
}

void solver_free(solver *solver) {
    for (uint32_t i = 0; i < solver->prop_count; i++)
        free(solver->props[i].nearby.triangles);
    free(solver->props);
    free(solver->moving);
    static_geometry_free(&solver->statics);
    dJointGroupDestroy(solver->joints);
    dWorldDestroy(solver->dynamics);
}

void solver_sound(solver *solver, sound_effect kind, vec3s position, float strength) {
    physics_state *state = solver->state;
    physics_sound sound = {kind, vec_out(position), glm_clamp_zo(strength)};
    if (state->sound_count < PHYSICS_MAX_SOUNDS) {
        state->sounds[state->sound_count++] = sound;
        return;
    }
    physics_sound *faintest = state->sounds;
    for (int i = 1; i < PHYSICS_MAX_SOUNDS; i++)
        if (state->sounds[i].strength < faintest->strength)
            faintest = &state->sounds[i];
    if (faintest->strength < sound.strength)
        *faintest = sound;
}

// How far any of its corners may go in this step, with room for a knock that speeds one up.
static float stride(const prop *prop) {
    float speed = glms_vec3_norm(spatial_from_ode(dBodyGetLinearVel(prop->body)));
    float spin = glms_vec3_norm(spatial_from_ode(dBodyGetAngularVel(prop->body)));
    return 1.3f * (speed + spin * prop->radius) * PHYSICS_STEP;
}

static void touch_hull(const prop *prop, const hull *other, float margin, contact_set *set) {
    aabb area = spatial_grow(prop->placed.bounds, margin);
    if (spatial_overlap(&area, &other->bounds))
        collide_contacts(&prop->placed, other, margin, set);
}

static void touch_static_geometry(solver *solver, prop *prop, float margin, contact_set *set) {
    aabb area = spatial_grow(prop->placed.bounds, margin);
    static_geometry_gather(&solver->statics, area, &prop->nearby);
    for (size_t i = 0; i < prop->nearby.count; i++) {
        if (!spatial_overlap(&area, &prop->nearby.triangles[i].bounds))
            continue;
        hull triangle;
        hull_triangle(&triangle, prop->nearby.triangles[i].corners);
        collide_contacts(&prop->placed, &triangle, margin, set);
    }
}

// Asleep if something lies beneath it, and otherwise frozen.
static void put_to_sleep(solver *solver, prop *prop) {
    contact_set set = {.count = 0};
    touch_static_geometry(solver, prop, 2 * NEAR, &set);
    for (uint32_t i = 0; i < solver->prop_count; i++)
        if (&solver->props[i] != prop && solver->props[i].info->visible)
            touch_hull(prop, &solver->props[i].placed, 2 * NEAR, &set);
    prop->supported = false;
    for (int i = 0; i < set.count; i++)
        prop->supported |= set.items[i].normal.y > 0.5f;
    prop_set_mode(prop, prop->supported ? PROP_ASLEEP : PROP_FROZEN);
}

void solver_sync(solver *solver) {
    static_geometry_sync(&solver->statics);
    for (uint32_t i = 0; i < solver->prop_count; i++)
        prop_take_pose(&solver->props[i]);
    for (uint32_t i = 0; i < solver->prop_count; i++)
        put_to_sleep(solver, &solver->props[i]);
}

// Notes what a contact means to one of its props: support, and the step's hardest impact.
static void record_impact(prop *prop, const contact *contact, float side, float closing) {
    vec3s normal = glms_vec3_scale(contact->normal, side);
    prop->supported |= normal.y > 0.5f && contact->gap < NEAR;
    if (closing * PHYSICS_STEP > contact->gap && closing > glms_vec3_norm(prop->hit)) {
        prop->hit = glms_vec3_scale(normal, closing);
        prop->hit_position = contact->position;
    }
}

// The least speed at which the two may part. Where they are still apart it is negative: just enough to close the gap.
static float parting_speed(const prop *prop, const contact *contact) {
    float gap = contact->gap - REST_GAP, bounce = glms_vec3_dot(prop->bounce, contact->normal);
    float speed = gap > 0 ? -gap * PHYSICS_RATE : glm_min(-gap * PUSH_OUT * PHYSICS_RATE, MAX_PUSH_OUT);
    return gap < NEAR / 4 && bounce > 0.1f ? glm_max(speed, bounce) : speed;
}

// `other` is NULL for something that does not give way.
static void add_contact_joints(solver *solver, prop *prop, struct prop *other, const contact_set *set,
                               double friction) {
    if (prop->mode == PROP_CARRIED || (other && other->mode == PROP_CARRIED))
        friction = CARRIED_FRICTION;
    for (const contact *at = set->items; at < set->items + set->count; at++) {
        float closing = -glms_vec3_dot(prop_velocity_at(prop, at->position), at->normal);
        if (other) {
            closing += glms_vec3_dot(prop_velocity_at(other, at->position), at->normal);
            record_impact(other, at, -1, closing);
        }
        record_impact(prop, at, 1, closing);
        dContact joint = {
            .surface = {.mode = dContactApprox1 | dContactMotionN, .mu = friction, .motionN = parting_speed(prop, at)},
            .geom = {.pos = {at->position.x, at->position.y, at->position.z},
                     .normal = {at->normal.x, at->normal.y, at->normal.z}}};
        dJointAttach(dJointCreateContact(solver->dynamics, solver->joints, &joint), prop->body,
                     other ? other->body : NULL);
    }
}

static void list_moving(solver *solver, prop *prop) {
    prop->supported = false;
    prop->hit = glms_vec3_zero();
    solver->moving[solver->moving_count++] = prop;
}

static void collide_pair(solver *solver, prop *prop, struct prop *other, float margin) {
    contact_set set;
    set.count = 0;
    touch_hull(prop, &other->placed, margin + (prop_moves(other) ? stride(other) : 0), &set);
    if (set.count == 0)
        return;
    collide_thin(&set, PAIR_CONTACTS);
    if (other->mode == PROP_ASLEEP) {
        prop_set_mode(other, PROP_AWAKE);
        other->still_steps = prop->still_steps;
        list_moving(solver, other);
    }
    // Neighbours share the shorter time, so that they fall asleep together.
    if (prop_moves(other) && other->still_steps < prop->still_steps)
        prop->still_steps = other->still_steps;
    other->still_steps = prop->still_steps;
    add_contact_joints(solver, prop, prop_moves(other) ? other : NULL, &set, FRICTION);
}

static void collide_player(solver *solver, prop *prop, const hull *player, float margin) {
    contact_set set;
    set.count = 0;
    touch_hull(prop, player, margin, &set);
    collide_thin(&set, PAIR_CONTACTS);
    // Asleep against the player, it would hang there when they left. One that they stand on would not.
    if (set.count > 0 && set.items[0].gap < COLLIDE_MARGIN / 4 && set.items[0].normal.y > -0.5f)
        prop->still_steps = 0;
    add_contact_joints(solver, prop, NULL, &set, 0);
}

static void collide_all(solver *solver, prop *prop, const hull *player) {
    float margin = NEAR + stride(prop);
    contact_set set;
    set.count = 0;
    touch_static_geometry(solver, prop, margin, &set);
    collide_thin(&set, STATIC_CONTACTS);
    add_contact_joints(solver, prop, NULL, &set, FRICTION);
    if (prop->mode != PROP_CARRIED)
        collide_player(solver, prop, player, margin);
    prop->joined = true;
    for (uint32_t i = 0; i < solver->prop_count; i++)
        if (!solver->props[i].joined && solver->props[i].info->visible && prop->info->visible)
            collide_pair(solver, prop, &solver->props[i], margin);
}

static void follow_impact(solver *solver, prop *prop) {
    float speed = glms_vec3_norm(prop->hit);
    prop->bounce = glms_vec3_scale(prop->hit, speed > 1 && prop->mode == PROP_AWAKE ? RESTITUTION : 0);
    if (prop->quiet_steps > 0) {
        prop->quiet_steps--;
    } else if (speed > AUDIBLE_SPEED) {
        solver_sound(solver, prop->sound, prop->hit_position, speed / LOUDEST_SPEED);
        prop->quiet_steps = PHYSICS_RATE / 10;
    }
}

static void follow_stillness(prop *prop) {
    float turned = glms_vec3_norm(spatial_turn_between(prop->anchor.rotation, prop->now.rotation));
    float strayed = glms_vec3_distance(prop->anchor.position, prop->now.position) + turned * prop->radius;
    if (strayed > STILL_DISTANCE) {
        prop->anchor = prop->now;
        prop->still_steps = 0;
    } else if (prop->mode == PROP_CARRIED) {
        prop->still_steps = 0;
    } else if (++prop->still_steps >= STILL_STEPS) {
        prop_set_mode(prop, PROP_ASLEEP);
    }
}

static void finish_step(solver *solver, prop *prop) {
    prop->joined = false;
    prop_read_body(prop);
    // Contacts can lose to a heavy prop that crushes a light one. Even then, no centre passes through a surface.
    if (static_geometry_crossed(&prop->nearby, prop->before.position, prop->now.position))
        prop_put(prop, prop->before);
    follow_impact(solver, prop);
    follow_stillness(prop);
    if (prop->mode == PROP_AWAKE && static_geometry_lost(&solver->statics, prop->now.position)) {
        prop_put(prop, prop->home);
        put_to_sleep(solver, prop);
    }
}

void solver_step(solver *solver, const hull *player) {
    solver->moving_count = 0;
    for (uint32_t i = 0; i < solver->prop_count; i++)
        if (prop_moves(&solver->props[i]))
            list_moving(solver, &solver->props[i]);
    if (solver->moving_count == 0)
        return;
    // The list grows as sleepers are touched.
    for (uint32_t i = 0; i < solver->moving_count; i++)
        collide_all(solver, solver->moving[i], player);
    dRandSetSeed(0); // ODE shuffles its constraints from one generator for the whole program
    solver->statics.out_of_memory |= !dWorldQuickStep(solver->dynamics, 1.0 / PHYSICS_RATE);
    dJointGroupEmpty(solver->joints);
    for (uint32_t i = 0; i < solver->moving_count; i++)
        finish_step(solver, solver->moving[i]);
}
