#include "physics/walker.h"

#define SIDES 16
#define HEIGHT 1.75f
#define CROUCHED_HEIGHT 1.0f
#define STEP_HEIGHT 0.3f
#define WALKABLE 0.64f // the least y of a floor's normal: 50 degrees

// Metres and seconds. The player falls faster than a prop does, as true gravity makes a jump feel floaty.
#define WALK_SPEED 2.6f
#define RUN_SPEED 5.0f
#define CROUCH_SPEED 1.3f
#define GROUND_ACCELERATION 28.0f
#define AIR_ACCELERATION 9.0f
#define GRAVITY 15.0f
#define JUMP_SPEED 4.5f
#define MAX_FALL_SPEED 30.0f
#define NUDGE_SPEED 1.2f
#define NUDGE_FORCE 260.0f // newtons
#define PACE 1.15f
#define EYE_EASING 14.0f
#define GRACE_STEPS (SPACE_RATE / 10) // a jump may come this early or late

typedef struct obstacle {
    impact impact; // a share of 1 means that there is none
    prop *prop;
} obstacle;

// The outcome of a move that follows whatever it meets.
typedef struct slide {
    vec3s feet, velocity;
    bool blocked;
    obstacle wall; // the last prop that was walked into
} slide;

static void make_body(hull *body, float height) {
    extent bounds = {{{-WALKER_RADIUS, 0, -WALKER_RADIUS}}, {{WALKER_RADIUS, height, WALKER_RADIUS}}};
    hull_make(body, bounds, 1, SIDES, 1);
}

void walker_init(walker *walker) {
    *walker = (struct walker){0};
    make_body(&walker->standing, HEIGHT);
    make_body(&walker->crouching, CROUCHED_HEIGHT);
}

static const hull *body_of(const walker *walker) {
    return walker->crouched ? &walker->crouching : &walker->standing;
}

// The first thing in the way of `body`. It is worked out about the feet, which keeps it exact far from the origin.
static obstacle sweep_body(walker *walker, solver *solver, const hull *body, vec3s feet, vec3s move) {
    vec3s end = glms_vec3_add(feet, move);
    extent area = {glms_vec3_add(glms_vec3_minv(feet, end), body->bounds.low),
                   glms_vec3_add(glms_vec3_maxv(feet, end), body->bounds.high)};
    area = space_grow(area, 2 * COLLIDE_SKIN);
    scenery_cover(&solver->scenery, area, &walker->patch);
    obstacle first = {.impact.share = 1};
    impact impact;
    hull other;
    for (size_t i = 0; i < walker->patch.count; i++) {
        const scenery_triangle *triangle = &walker->patch.triangles[i];
        if (!space_overlap(&area, &triangle->bounds))
            continue;
        vec3s corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = glms_vec3_sub(triangle->corners[k], feet);
        hull_triangle(&other, corners);
        if (collide_sweep(body, move, &other, &impact) && impact.share < first.impact.share)
            first = (obstacle){impact, NULL};
    }
    for (prop *prop = solver->props; prop < solver->props + solver->prop_count; prop++) {
        if (prop->mode == PROP_CARRIED || !space_overlap(&area, &prop->placed.bounds))
            continue;
        hull_place(&prop->shape, (placement){glms_vec3_sub(prop->now.position, feet), prop->now.rotation}, &other);
        // One that was let go of, or replayed, inside the player does not trap them.
        if (collide_sweep(body, move, &other, &impact) && impact.share < first.impact.share && impact.depth < 0.05f)
            first = (obstacle){impact, prop};
    }
    return first;
}

static obstacle sweep(walker *walker, solver *solver, vec3s feet, vec3s move) {
    return sweep_body(walker, solver, body_of(walker), feet, move);
}

// Moves `feet` straight up or down, as far as they can go.
static obstacle lift(walker *walker, solver *solver, vec3s *feet, float height) {
    obstacle met = sweep(walker, solver, *feet, space_vector(0, height, 0));
    feet->y += height * met.impact.share;
    return met;
}

// A falling prop is no floor, or a player could climb the air on one.
static bool is_floor(obstacle met) {
    return met.impact.share < 1 && met.impact.normal.y >= WALKABLE &&
           (!met.prop || !prop_moves(met.prop) || met.prop->supported);
}

// Takes away what points into a surface, and a trifle more so that rounding never meets it again.
static vec3s deflect(vec3s v, vec3s normal) {
    return space_along(v, normal, -1.001f * glm_min(glms_vec3_dot(v, normal), 0));
}

static slide slide_from(walker *walker, solver *solver, vec3s feet) {
    slide slide = {.feet = feet, .velocity = walker->velocity};
    vec3s move = glms_vec3_scale(walker->velocity, SPACE_STEP), earlier = glms_vec3_zero();
    for (int turn = 0; turn < 4 && glms_vec3_norm(move) > 1e-5f; turn++) {
        obstacle met = sweep(walker, solver, slide.feet, move);
        slide.feet = space_along(slide.feet, move, met.impact.share);
        if (met.impact.share >= 1)
            break;
        vec3s normal = met.impact.normal;
        bool wall = normal.y < WALKABLE;
        if (wall && (walker->grounded || (normal.y > 0 && move.y > 0))) // too steep to be carried up
            normal = glms_vec3_normalize(space_level(normal));
        move = deflect(glms_vec3_scale(move, 1 - met.impact.share), normal);
        if (glms_vec3_dot(move, earlier) < 0) { // in a corner: follow its crease
            vec3s crease = glms_vec3_normalize(glms_vec3_cross(normal, earlier));
            move = glms_vec3_scale(crease, glms_vec3_dot(move, crease));
        }
        earlier = normal;
        slide.blocked |= wall;
        if (wall && met.prop && walker->grounded)
            slide.wall = met;
        else if (wall)
            slide.velocity = deflect(slide.velocity, normal);
    }
    return slide;
}

static void nudge(obstacle met) {
    prop *prop = met.prop;
    if (!prop || prop->mode == PROP_FROZEN)
        return;
    if (prop->mode == PROP_ASLEEP)
        prop_set_mode(prop, PROP_AWAKE);
    vec3s away = glms_vec3_normalize(space_level(glms_vec3_negate(met.impact.normal)));
    float lacking = NUDGE_SPEED - glms_vec3_dot(prop_velocity_at(prop, prop->now.position), away);
    vec3s force = glms_vec3_scale(away, glm_clamp(30 * lacking * prop->mass, 0, NUDGE_FORCE));
    dBodyAddForce(prop->body, force.x, force.y, force.z);
}

static void stand_on(walker *walker, obstacle floor) {
    walker->grounded = true;
    walker->ground = floor.prop;
    walker->velocity.y = 0;
    walker->air_steps = 0;
}

// Tries the same move from a step higher, and takes it if that gets further and ends on a floor.
static void try_step_up(walker *walker, solver *solver, slide *flat) {
    vec3s raised = walker->feet;
    lift(walker, solver, &raised, STEP_HEIGHT);
    slide high = slide_from(walker, solver, raised);
    float gain = glms_vec3_dot(glms_vec3_sub(high.feet, flat->feet), glms_vec3_normalize(walker->velocity));
    if (gain > 1e-4f && is_floor(lift(walker, solver, &high.feet, walker->feet.y - raised.y - 2 * COLLIDE_SKIN)))
        *flat = high;
}

static void walk(walker *walker, solver *solver) {
    slide slide = slide_from(walker, solver, walker->feet);
    if (slide.blocked)
        try_step_up(walker, solver, &slide);
    nudge(slide.wall);
    walker->velocity = slide.velocity;
    vec3s lowered = slide.feet;
    obstacle floor = lift(walker, solver, &lowered, -STEP_HEIGHT - 2 * COLLIDE_SKIN);
    walker->grounded = is_floor(floor);
    if (walker->grounded) {
        stand_on(walker, floor);
        slide.feet = lowered;
    }
    walker->eye_height += walker->feet.y - slide.feet.y;
    walker->paced += glms_vec3_norm(space_level(glms_vec3_sub(slide.feet, walker->feet)));
    walker->feet = slide.feet;
    if (walker->paced > PACE) {
        solver_sound(solver, PHYSICS_SOUND_STEP, walker->feet, 0.8f * glms_vec3_norm(walker->velocity) / RUN_SPEED);
        walker->paced = 0;
    }
}

static void fly(walker *walker, solver *solver) {
    walker->velocity.y = glm_max(walker->velocity.y - GRAVITY * SPACE_STEP, -MAX_FALL_SPEED);
    float falling = -walker->velocity.y;
    slide slide = slide_from(walker, solver, walker->feet);
    bool wedged = falling > 2 && slide.blocked && slide.feet.y >= walker->feet.y;
    walker->feet = slide.feet;
    walker->velocity = slide.velocity;
    // Caught between two steep slopes, they can still jump out.
    walker->air_steps = wedged ? 0 : walker->air_steps + (walker->air_steps <= GRACE_STEPS);
    if (falling < 0)
        return;
    obstacle floor = sweep(walker, solver, walker->feet, space_vector(0, -COLLIDE_SKIN, 0));
    if (!is_floor(floor))
        return;
    stand_on(walker, floor);
    if (falling > 2) {
        solver_sound(solver, PHYSICS_SOUND_STEP, walker->feet, falling / 6);
        walker->paced = 0;
    }
}

static void steer(walker *walker, const physics_input *input) {
    float speed = walker->crouched ? CROUCH_SPEED : input->run ? RUN_SPEED : WALK_SPEED;
    vec3s wish = glms_vec3_scale(space_limit(space_level(space_from_api(input->walk)), 1), speed);
    float most = (walker->grounded ? GROUND_ACCELERATION : AIR_ACCELERATION) * SPACE_STEP;
    vec3s change = space_limit(glms_vec3_sub(wish, space_level(walker->velocity)), most);
    walker->velocity = glms_vec3_add(walker->velocity, change);
    if (walker->jump_steps > 0 && walker->air_steps < GRACE_STEPS) {
        walker->velocity.y = JUMP_SPEED;
        walker->grounded = false;
        walker->air_steps = GRACE_STEPS;
        walker->jump_steps = 0;
    }
    walker->jump_steps -= walker->jump_steps > 0;
}

static bool can_stand(walker *walker, solver *solver) {
    vec3s rise = space_vector(0, HEIGHT - CROUCHED_HEIGHT, 0);
    return sweep_body(walker, solver, &walker->crouching, walker->feet, rise).impact.share >= 1;
}

static void follow_feet(walker *walker) {
    walker->eye = space_along(walker->feet, SPACE_UP, walker->eye_height);
    hull_place(body_of(walker), (placement){walker->feet, glms_quat_identity()}, &walker->placed);
}

void walker_place(walker *walker, solver *solver, vec3s eye) {
    hull sole;
    make_body(&sole, 0.05f);
    obstacle floor = sweep_body(walker, solver, &sole, eye, space_vector(0, -PHYSICS_EYE_HEIGHT, 0));
    walker->eye_height = PHYSICS_EYE_HEIGHT * floor.impact.share;
    walker->feet = space_along(eye, SPACE_UP, -walker->eye_height);
    walker->home = walker->eye_before = eye;
    walker->velocity = glms_vec3_zero();
    walker->grounded = false;
    walker->ground = NULL;
    walker->air_steps = GRACE_STEPS;
    walker->crouched = !can_stand(walker, solver);
    follow_feet(walker);
}

void walker_press_jump(walker *walker) {
    walker->jump_steps = GRACE_STEPS;
}

void walker_step(walker *walker, solver *solver, const physics_input *input) {
    walker->eye_before = walker->eye;
    walker->crouched = input->crouch || (walker->crouched && !can_stand(walker, solver));
    steer(walker, input);
    if (walker->grounded)
        walk(walker, solver);
    else
        fly(walker, solver);
    float wanted = PHYSICS_EYE_HEIGHT - (walker->crouched ? HEIGHT - CROUCHED_HEIGHT : 0);
    walker->eye_height += (wanted - walker->eye_height) * EYE_EASING * SPACE_STEP;
    follow_feet(walker);
    if (scenery_lost(&solver->scenery, walker->feet))
        walker_place(walker, solver, walker->home);
}
