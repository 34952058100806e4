#include "physics/character_controller.h"

#define SIDES 16
#define HEIGHT 1.75f
#define CROUCHED_HEIGHT 1.0f
#define STEP_HEIGHT 0.3f
#define STEP_REACH 0.08f // how far a step up may go in one move, to get past a steep bevel
#define WALKABLE 0.64f   // the least y of a floor's normal: 50 degrees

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
#define STEP_LENGTH 1.15f
#define EYE_EASING 14.0f
#define GRACE_STEPS (PHYSICS_RATE / 10) // a jump may come this early or late
#define LADDER_REACH 0.12f              // metres between the body and the ladder
#define LOWEST_REACH 0.5f               // metres below a ladder's foot from which it can be climbed
#define CLIMB_SPEED 1.7f                // metres a second
#define LOOKING_DOWN (-0.7f)            // the y of a look that turns a climb into a descent

// Whether a body of `radius` whose feet are at `feet` has hold of a ladder. `towards` is then the level way to it.
static bool find_ladder(const static_geometry *statics, vec3s feet, float radius, vec3s *towards) {
    for (const static_mesh *part = statics->parts; part < statics->parts + statics->count; part++) {
        if (!part->ladder || !part->info->visible || feet.y < part->bounds.low.y - LOWEST_REACH ||
            feet.y > part->bounds.high.y)
            continue;
        vec3s nearest = glms_vec3_minv(glms_vec3_maxv(feet, part->bounds.low), part->bounds.high);
        vec3s gap = spatial_level(glms_vec3_sub(nearest, feet));
        if (glms_vec3_norm(gap) < radius + LADDER_REACH) {
            *towards = glms_vec3_normalize(gap);
            return true;
        }
    }
    return false;
}

// The upward speed of a climber who wishes to `walk` one way while they `look` another. It is 0 to hang on.
static float climb_speed(vec3s towards, vec3s walk, vec3s look) {
    float effort = glms_vec3_dot(towards, spatial_limit(spatial_level(walk), 1));
    if (fabsf(effort) < 0.3f)
        return 0;
    return CLIMB_SPEED * (glms_vec3_normalize(look).y < LOOKING_DOWN ? -fabsf(effort) : effort);
}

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
    aabb bounds = {{{-CHARACTER_CONTROLLER_RADIUS, 0, -CHARACTER_CONTROLLER_RADIUS}},
                   {{CHARACTER_CONTROLLER_RADIUS, height, CHARACTER_CONTROLLER_RADIUS}}};
    hull_make(body, bounds, 1, SIDES, 1);
}

void character_controller_init(character_controller *character) {
    *character = (struct character_controller){0};
    make_body(&character->standing, HEIGHT);
    make_body(&character->crouching, CROUCHED_HEIGHT);
}

static const hull *body_of(const character_controller *character) {
    return character->crouched ? &character->crouching : &character->standing;
}

// The first thing in the way of `body`. It is worked out about the feet, which keeps it exact far from the origin.
static obstacle sweep_body(character_controller *character, solver *solver, const hull *body, vec3s feet, vec3s move) {
    vec3s end = glms_vec3_add(feet, move);
    aabb area = {glms_vec3_add(glms_vec3_minv(feet, end), body->bounds.low),
                 glms_vec3_add(glms_vec3_maxv(feet, end), body->bounds.high)};
    area = spatial_grow(area, 2 * COLLIDE_MARGIN);
    static_geometry_gather(&solver->statics, area, &character->nearby);
    obstacle first = {.impact.share = 1};
    impact impact;
    hull other;
    for (size_t i = 0; i < character->nearby.count; i++) {
        const static_triangle *triangle = &character->nearby.triangles[i];
        if (!spatial_overlap(&area, &triangle->bounds))
            continue;
        vec3s corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = glms_vec3_sub(triangle->corners[k], feet);
        hull_triangle(&other, corners);
        if (collide_sweep(body, move, &other, &impact) && impact.share < first.impact.share)
            first = (obstacle){impact, NULL};
    }
    for (prop *prop = solver->props; prop < solver->props + solver->prop_count; prop++) {
        if (prop->mode == PROP_CARRIED || !prop->info->visible || !spatial_overlap(&area, &prop->placed.bounds))
            continue;
        hull_place(&prop->shape, (rigid_transform){glms_vec3_sub(prop->now.position, feet), prop->now.rotation},
                   &other);
        // One that was let go of, or replayed, inside the player does not trap them.
        if (collide_sweep(body, move, &other, &impact) && impact.share < first.impact.share && impact.depth < 0.05f)
            first = (obstacle){impact, prop};
    }
    return first;
}

static obstacle sweep(character_controller *character, solver *solver, vec3s feet, vec3s move) {
    return sweep_body(character, solver, body_of(character), feet, move);
}

// Moves `feet` straight up or down, as far as they can go.
static obstacle lift(character_controller *character, solver *solver, vec3s *feet, float height) {
    obstacle met = sweep(character, solver, *feet, spatial_vector(0, height, 0));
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
    return vec_along(v, normal, -1.001f * glm_min(glms_vec3_dot(v, normal), 0));
}

static slide slide_from(character_controller *character, solver *solver, vec3s feet, float seconds) {
    slide slide = {.feet = feet, .velocity = character->velocity};
    vec3s move = glms_vec3_scale(character->velocity, seconds), earlier = glms_vec3_zero();
    for (int turn = 0; turn < 4 && glms_vec3_norm(move) > 1e-5f; turn++) {
        obstacle met = sweep(character, solver, slide.feet, move);
        slide.feet = vec_along(slide.feet, move, met.impact.share);
        if (met.impact.share >= 1)
            break;
        vec3s normal = met.impact.normal;
        bool wall = normal.y < WALKABLE;
        if (wall && (character->grounded || (normal.y > 0 && move.y > 0))) // too steep to be carried up
            normal = glms_vec3_normalize(spatial_level(normal));
        move = deflect(glms_vec3_scale(move, 1 - met.impact.share), normal);
        if (glms_vec3_dot(move, earlier) < 0) { // in a corner: follow its crease
            vec3s crease = glms_vec3_normalize(glms_vec3_cross(normal, earlier));
            move = glms_vec3_scale(crease, glms_vec3_dot(move, crease));
        }
        earlier = normal;
        slide.blocked |= wall;
        if (wall && met.prop && character->grounded)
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
    vec3s away = glms_vec3_normalize(spatial_level(glms_vec3_negate(met.impact.normal)));
    float lacking = NUDGE_SPEED - glms_vec3_dot(prop_velocity_at(prop, prop->now.position), away);
    vec3s force = glms_vec3_scale(away, glm_clamp(30 * lacking * prop->mass, 0, NUDGE_FORCE));
    dBodyAddForce(prop->body, force.x, force.y, force.z);
}

static void stand_on(character_controller *character, obstacle floor) {
    character->grounded = true;
    character->ground = floor.prop;
    character->velocity.y = 0;
    character->air_steps = 0;
}

// Tries the same move from a step higher, and takes it if that gets further and ends on a floor. A slow move may end on
// the step's bevel, which is too steep to stand on, so then a longer one is tried.
static void try_step_up(character_controller *character, solver *solver, slide *flat) {
    vec3s raised = character->feet;
    lift(character, solver, &raised, STEP_HEIGHT);
    const float seconds[] = {PHYSICS_STEP, STEP_REACH / glm_max(glms_vec3_norm(character->velocity), 1e-3f)};
    for (int i = 0; i < 2; i++) {
        slide high = slide_from(character, solver, raised, seconds[i]);
        if (glms_vec3_dot(glms_vec3_sub(high.feet, flat->feet), glms_vec3_normalize(character->velocity)) <= 1e-4f)
            return;
        if (is_floor(lift(character, solver, &high.feet, character->feet.y - raised.y - 2 * COLLIDE_MARGIN))) {
            *flat = high;
            return;
        }
    }
}

static void walk(character_controller *character, solver *solver) {
    slide slide = slide_from(character, solver, character->feet, PHYSICS_STEP);
    if (slide.blocked)
        try_step_up(character, solver, &slide);
    nudge(slide.wall);
    character->velocity = slide.velocity;
    vec3s lowered = slide.feet;
    obstacle floor = lift(character, solver, &lowered, -STEP_HEIGHT - 2 * COLLIDE_MARGIN);
    // A stride passes over a gap that is only just as wide as the body.
    if (!is_floor(floor) && floor.impact.share < 1) {
        vec3s stride = glms_vec3_scale(glms_vec3_normalize(spatial_level(slide.velocity)), STEP_REACH);
        vec3s ahead = vec_along(slide.feet, stride, sweep(character, solver, slide.feet, stride).impact.share);
        floor = lift(character, solver, &ahead, -2 * COLLIDE_MARGIN);
        lowered = slide.feet;
    }
    character->grounded = is_floor(floor);
    if (character->grounded) {
        stand_on(character, floor);
        slide.feet = lowered;
    }
    character->eye_height += character->feet.y - slide.feet.y;
    character->since_footstep += glms_vec3_norm(spatial_level(glms_vec3_sub(slide.feet, character->feet)));
    character->feet = slide.feet;
    if (character->since_footstep > STEP_LENGTH) {
        solver_sound(solver, SOUND_STEP, character->feet, 0.95f * glms_vec3_norm(character->velocity) / RUN_SPEED);
        character->since_footstep = 0;
    }
}

static void fly(character_controller *character, solver *solver) {
    character->velocity.y = glm_max(character->velocity.y - GRAVITY * PHYSICS_STEP, -MAX_FALL_SPEED);
    float falling = -character->velocity.y;
    slide slide = slide_from(character, solver, character->feet, PHYSICS_STEP);
    bool wedged = falling > 2 && slide.blocked && slide.feet.y >= character->feet.y;
    // A gap that is just too narrow for the body, as between two sleepers, is stepped out of.
    if (falling > 0 && slide.blocked && slide.feet.y > character->feet.y - 1e-4f) {
        character->velocity.y = 0;
        try_step_up(character, solver, &slide);
    }
    character->feet = slide.feet;
    character->velocity = slide.velocity;
    // Caught between two steep slopes, they can still jump out.
    character->air_steps = wedged ? 0 : character->air_steps + (character->air_steps <= GRACE_STEPS);
    if (falling < 0)
        return;
    obstacle floor = sweep(character, solver, character->feet, spatial_vector(0, -COLLIDE_MARGIN, 0));
    if (!is_floor(floor))
        return;
    stand_on(character, floor);
    if (falling > 2) {
        solver_sound(solver, SOUND_STEP, character->feet, falling / 6);
        character->since_footstep = 0;
    }
}

static void steer(character_controller *character, const physics_input *input) {
    float speed = character->crouched ? CROUCH_SPEED : input->run ? RUN_SPEED : WALK_SPEED;
    vec3s wish = glms_vec3_scale(spatial_limit(spatial_level(vec_in(input->walk)), 1), speed);
    float most = (character->grounded ? GROUND_ACCELERATION : AIR_ACCELERATION) * PHYSICS_STEP;
    vec3s change = spatial_limit(glms_vec3_sub(wish, spatial_level(character->velocity)), most);
    character->velocity = glms_vec3_add(character->velocity, change);
    if (character->jump_steps > 0 && character->air_steps < GRACE_STEPS) {
        character->velocity.y = JUMP_SPEED;
        character->grounded = false;
        character->air_steps = GRACE_STEPS;
        character->jump_steps = 0;
    }
    character->jump_steps -= character->jump_steps > 0;
}

// On a ladder the player's wish sets their vertical speed, in place of gravity. A jump up is left to run its course.
static void climb(character_controller *character, const solver *solver, const physics_input *input) {
    vec3s towards;
    if (!find_ladder(&solver->statics, character->feet, CHARACTER_CONTROLLER_RADIUS, &towards))
        return;
    float speed = climb_speed(towards, vec_in(input->walk), vec_in(input->look));
    if (character->grounded ? speed <= 0 : character->velocity.y > JUMP_SPEED / 2)
        return;
    character->grounded = false;
    character->velocity.y = speed + GRAVITY * PHYSICS_STEP;
}

static bool can_stand(character_controller *character, solver *solver) {
    vec3s rise = spatial_vector(0, HEIGHT - CROUCHED_HEIGHT, 0);
    return sweep_body(character, solver, &character->crouching, character->feet, rise).impact.share >= 1;
}

static void follow_feet(character_controller *character) {
    character->eye = vec_along(character->feet, GLMS_YUP, character->eye_height);
    hull_place(body_of(character), (rigid_transform){character->feet, glms_quat_identity()}, &character->placed);
}

void character_controller_place(character_controller *character, solver *solver, vec3s eye) {
    hull sole;
    make_body(&sole, 0.05f);
    obstacle floor = sweep_body(character, solver, &sole, eye, spatial_vector(0, -PHYSICS_EYE_HEIGHT, 0));
    character->eye_height = PHYSICS_EYE_HEIGHT * floor.impact.share;
    character->feet = vec_along(eye, GLMS_YUP, -character->eye_height);
    character->home = character->eye_before = eye;
    character->velocity = glms_vec3_zero();
    character->grounded = false;
    character->ground = NULL;
    character->air_steps = GRACE_STEPS;
    character->crouched = !can_stand(character, solver);
    follow_feet(character);
}

void character_controller_press_jump(character_controller *character) {
    character->jump_steps = GRACE_STEPS;
}

void character_controller_step(character_controller *character, solver *solver, const physics_input *input) {
    character->eye_before = character->eye;
    character->crouched = input->crouch || (character->crouched && !can_stand(character, solver));
    steer(character, input);
    climb(character, solver, input);
    if (character->grounded)
        walk(character, solver);
    else
        fly(character, solver);
    float wanted = PHYSICS_EYE_HEIGHT - (character->crouched ? HEIGHT - CROUCHED_HEIGHT : 0);
    character->eye_height += (wanted - character->eye_height) * EYE_EASING * PHYSICS_STEP;
    follow_feet(character);
    if (static_geometry_lost(&solver->statics, character->feet))
        character_controller_place(character, solver, character->home);
}

void character_controller_carry(character_controller *character, rigid_transform move) {
    character->feet = spatial_apply(move, character->feet);
    follow_feet(character);
}

void character_controller_push(character_controller *character, solver *solver, vec3s move) {
    vec3s feet = glms_vec3_add(character->feet, move);
    if (character->grounded) {
        feet.y += STEP_HEIGHT;
        obstacle floor = lift(character, solver, &feet, -STEP_HEIGHT);
        feet.y = is_floor(floor) && floor.impact.depth == 0 ? feet.y : character->feet.y;
    }
    character->eye_height += character->feet.y - feet.y;
    character->feet = feet;
    follow_feet(character);
}
