// The player's body and the props, simulated at a fixed step. It makes no GL call.
//
// Props' poses reach the world as SB_OP_MOVE events, so a recording needs no physics to be baked.
#pragma once

#include "base/gate.h"
#include "sound/sound.h"

#define PHYSICS_EYE_HEIGHT 1.62f // metres above the feet, standing
#define PHYSICS_REACH 3.0f       // metres from the eye within which a prop can be picked up
#define PHYSICS_MAX_SOUNDS 16    // in one update

typedef struct physics physics;

// What the player does during one frame.
typedef struct physics_input {
    sb_vec3 walk; // in world space; y is ignored. A length of 1 is full speed, and more counts as 1
    sb_vec3 look; // the way the eye points, of any length; zero keeps the last
    bool run, crouch;
    bool jump;        // may be held, or true for one frame only
    bool player_only; // for replays: props follow the world's poses as solid things, and no event is applied
} physics_input;

typedef struct physics_sound {
    sound_effect kind;
    sb_vec3 position;
    float strength; // 0 to 1
} physics_sound;

typedef enum physics_cue { PHYSICS_CUE_NONE, PHYSICS_CUE_HORN, PHYSICS_CUE_DOORS } physics_cue;
typedef enum physics_control { PHYSICS_CONTROL_NONE, PHYSICS_CONTROL_LEVER, PHYSICS_CONTROL_DOORS } physics_control;
typedef enum physics_release { PHYSICS_DROP, PHYSICS_THROW, PHYSICS_FREEZE } physics_release;

// All zero in a scene that has no train.
typedef struct physics_train {
    bool running;
    bool busy;       // it is running or about to, or its doors or lever are moving
    sb_vec3 nearest; // its point nearest to the eye
    float speed;     // metres a second
    physics_cue cue; // the signal that it gave during the last update
} physics_train;

typedef struct physics_state {
    sb_vec3 eye; // smooth at any frame rate, and over steps
    sb_vec3 feet, velocity;
    bool grounded, crouched;
    sb_object held;       // id 0: nothing is carried
    uint32_t awake;       // props that are moving or carried
    uint32_t sound_count; // sounds made during the last update
    physics_sound sounds[PHYSICS_MAX_SOUNDS];
    physics_train train;
    uint32_t train_uses; // how often the player has worked its lever or doors
} physics_state;

// Takes the world's objects as they are now, with every prop asleep, and puts the player's eye at `eye`, from where
// they drop to the ground. The gate must outlive it, and its world must keep its objects.
sb_result physics_create(gate *gate, sb_vec3 eye, physics **created, sb_error *error);
// NULL is allowed.
void physics_destroy(physics *physics);

// Lets the scene's train run, if its properties describe one. `start_poses` has the pose that the scene's file gives
// each of the world's objects. A train that the world has elsewhere, as after a quit during its trip, goes home.
sb_result physics_add_train(physics *physics, const sb_pose *start_poses, sb_error *error);

// Call it once a frame, with the real seconds since the last. The poses of what moved go through the gate.
sb_result physics_update(physics *physics, const physics_input *input, double seconds, sb_error *error);
// Owned by `physics`, which keeps it current.
const physics_state *physics_get_state(const physics *physics);

// Moves the player's eye there. It is also where they return after falling out of the world.
void physics_place_player(physics *physics, sb_vec3 eye);
// Takes every pose from the world again, after a reset or a replay. All props sleep and nothing is carried.
void physics_sync(physics *physics);

// The prop in reach that the player looks at, or id 0.
sb_object physics_target(const physics *physics);
// Picks that prop up, frozen or not. False if there is none, or if one is carried already.
bool physics_grab(physics *physics);
// These act on the carried prop, and do nothing without one.
// Turns it by degrees about the vertical, and about the player's right.
void physics_turn(physics *physics, float yaw, float pitch);
// Moves it away by metres, or nearer if negative, within arm's reach.
void physics_push(physics *physics, float metres);
// A prop that is frozen stays fixed where it is, until it is picked up again.
void physics_let_go(physics *physics, physics_release how);

// The train's lever or doors, if the player looks at them from within reach.
physics_control physics_control_target(const physics *physics);
// Works that control. Returns a sentence that says why the train does not respond, or NULL.
const char *physics_use(physics *physics);
// How far the train moved `object` in the last update. Zero for one that is no part of it.
sb_vec3 physics_train_shift(const physics *physics, sb_object object);

// Where the carried prop would come down if it were dropped now.
typedef struct physics_landing {
    sb_vec3 under_prop; // the middle of its underside
    sb_vec3 corners[4]; // of its footprint, on the highest thing beneath it
} physics_landing;

// False if nothing is carried, or nothing is beneath it.
bool physics_find_landing(const physics *physics, physics_landing *landing);

// Puts back the prop that is farthest from its pose in `start_poses`, which has one for each of the world's objects,
// and returns it. Id 0 if none has strayed.
sb_object physics_send_home(physics *physics, const sb_pose *start_poses);
// For tests: lets every prop move, frozen ones too.
void physics_wake_all(physics *physics);

// How far the train has got, for passing between games.
typedef struct physics_timetable {
    uint32_t phase, leg;
    float seconds, doors_seconds;
} physics_timetable;

// False if the scene has no train.
bool physics_get_timetable(const physics *physics, physics_timetable *timetable);

// What other painters do to the things that all share. All zero is a player alone.
typedef struct physics_company {
    const sb_object *held; // the props that they carry
    int held_count;
    bool follows_train; // another game gives the world the train's poses. This one runs it only to be ridden and heard
    const physics_timetable *timetable; // that game's, when it has changed; or NULL. It may hold any numbers
} physics_company;

// Call it before each update while painting together. Props that lie still follow the world's poses, and those that
// others carry cannot be picked up. False if the player had to let go of one.
bool physics_share(physics *physics, const physics_company *company);
