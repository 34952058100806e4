#include "physics/train.h"

#include <stdlib.h>

// Seconds.
#define DOOR_TIME 1.2f
#define LEVER_TIME 0.35f
#define BOARDING_TIME 2.5f // at least, from the lever to the start
#define LAST_CALL 6.0f     // for which doors that are open stay so after the lever, for a player who wants a ride
#define ARRIVAL_TIME 6.0f  // for which they open after the trip
#define LINGER_TIME 1.5f   // and after the player has got out

#define MOST_DRIFT 0.25f // from another game's train, before this one jumps

#define LEVER_RADIUS 0.4f // metres by which a look may miss the lever's middle

// Poses a second are POSE_REACH over the metres to the train, within these. That keeps a recording small.
#define POSE_REACH 900.0
#define MAX_POSES 60.0
#define MIN_POSES 10.0

bool train_init(train *train, const sb_world *world, const sb_pose *start_poses, physics_train *state) {
    memset(train, 0, sizeof *train);
    train->state = state;
    if (!train_model_read(&train->model, world, start_poses))
        return false;
    for (int i = 0; i < train->model.car_count; i++)
        train->cars[i].now = train->cars[i].before = train->cars[i].shown = train->model.cars[i].home;
    train_sync(train);
    return true;
}

void train_sync(train *train) {
    train->unplaced = train->unpublished = train->model.car_count > 0;
    train->pending_poses = 1;
}

void train_set_timetable(train *train, const physics_timetable *timetable) {
    const route *route = &train->model.route;
    if (!train->model.car_count || train->model.error_text[0] || timetable->phase > TRAIN_RUNNING ||
        timetable->leg >= (uint32_t)route->count)
        return;
    train->doors_seconds = timetable->doors_seconds;
    // This game may start the next part of the trip a moment before it hears of that.
    bool same_part = timetable->phase == train->phase && (int)timetable->leg == train->leg;
    bool just_ahead = train->phase != TRAIN_PARKED && train->seconds < MOST_DRIFT && timetable->seconds > MOST_DRIFT;
    if (same_part ? fabsf(timetable->seconds - train->seconds) < MOST_DRIFT : just_ahead)
        return;
    train->phase = (train_phase)timetable->phase;
    train->leg = (int)timetable->leg;
    train->seconds = fminf(timetable->seconds, LAST_CALL + route_duration(&route->legs[train->leg]));
    train->unplaced = true;
}

static float progress(const train *train, float ahead) {
    return route_progress(&train->model.route.legs[train->leg], train->seconds + ahead);
}

static rigid_transform place_car(const train *train, int car, float ahead) {
    const train_model *model = &train->model;
    return train->phase == TRAIN_RUNNING
               ? train_model_place(model, &model->cars[car], train->leg, progress(train, ahead))
               : model->cars[car].home;
}

// Radians that a wheel has turned. Its radius is adjusted slightly, so that it turns a whole number of times on the
// trip and comes home as it left.
static float wheel_angle(const train *train, const train_part *part, float ahead) {
    const train_model *model = &train->model;
    float rolled = 0, net_travel = 0, length = 0, gone = 0;
    for (int leg = 0; leg < model->route.count; leg++) {
        float travel = model->route.legs[leg].travel, way = model->cars[part->car].turned[leg] ? -1 : 1;
        float run = leg < train->leg ? travel : leg == train->leg ? progress(train, ahead) : 0;
        rolled += way * run;
        net_travel += way * travel;
        gone += fabsf(run);
        length += fabsf(travel);
    }
    float surplus = remainderf(net_travel / part->wheel_radius, 2 * GLM_PIf);
    return rolled / part->wheel_radius - surplus * gone / fmaxf(length, 1e-6f);
}

static rigid_transform place_part(const train *train, const train_part *part, rigid_transform car, float ahead) {
    rigid_transform at = part->offset;
    vec3s slide = spatial_vector(part->slide * glm_smooth(train->doors), 0, 0);
    at.position = glms_vec3_add(at.position, glms_quat_rotatev(at.rotation, slide));
    if (part->wheel_radius > 0 && train->phase == TRAIN_RUNNING)
        at.rotation = glms_quat_mul(glms_quat(-wheel_angle(train, part, ahead), 0, 0, 1), at.rotation);
    return spatial_compose(car, at);
}

static rigid_transform place_lever(const train *train) {
    versors turn = glms_quat(train->model.swing * glm_smooth(train->lever), 0, 0, 1);
    return spatial_compose(train->model.lever_home, (rigid_transform){.rotation = turn});
}

static void follow_timetable(train *train) {
    const route *route = &train->model.route;
    train->seconds += PHYSICS_STEP;
    if (train->phase == TRAIN_BOARDING && train->seconds > BOARDING_TIME && train->doors == 0) {
        train->phase = TRAIN_RUNNING;
        train->seconds = 0;
        train->state->cue = PHYSICS_CUE_HORN;
    } else if (train->phase == TRAIN_RUNNING && train->seconds >= route_duration(&route->legs[train->leg])) {
        train->seconds = 0;
        train->leg = (train->leg + 1) % route->count;
        train->state->cue = train->leg ? PHYSICS_CUE_HORN : PHYSICS_CUE_NONE;
        train->phase = train->leg ? TRAIN_RUNNING : TRAIN_PARKED;
        train->doors_seconds = train->leg ? 0 : ARRIVAL_TIME;
    }
}

// Moves `share` towards 0 or 1. True if it moved.
static bool approach(float *share, bool rising, float seconds) {
    float before = *share;
    *share = glm_clamp_zo(before + (rising ? PHYSICS_STEP : -PHYSICS_STEP) / seconds);
    return *share != before;
}

// Doors never shut on the player, and a parked train never shuts them in.
static bool work_doors(train *train, train_presence player) {
    bool held = train->phase == TRAIN_PARKED ? player != TRAIN_OUTSIDE : player == TRAIN_IN_DOORWAY && train->doors > 0;
    train->doors_seconds = fmaxf(train->doors_seconds - PHYSICS_STEP, held ? LINGER_TIME : 0);
    bool opening = train->doors_seconds > 0;
    if (opening != train->opening)
        train->state->cue = PHYSICS_CUE_DOORS;
    train->opening = opening;
    return approach(&train->doors, opening, DOOR_TIME);
}

void train_step(train *train, static_geometry *statics, train_presence player) {
    if (train->model.car_count == 0)
        return;
    bool moved = train->phase == TRAIN_RUNNING;
    if (train->phase != TRAIN_PARKED)
        follow_timetable(train);
    moved |= work_doors(train, player);
    moved |= approach(&train->lever, train->phase != TRAIN_PARKED, LEVER_TIME);
    train->state->running = train->phase == TRAIN_RUNNING;
    train->state->busy = moved || train->phase != TRAIN_PARKED;
    for (int i = 0; i < train->model.car_count; i++) {
        train->cars[i].before = train->cars[i].now;
        train->cars[i].now = place_car(train, i, 0);
    }
    if (!moved && !train->unplaced)
        return;
    for (const train_part *part = train->model.parts; part < train->model.parts + train->model.part_count; part++)
        static_geometry_place(statics, part->info, place_part(train, part, train->cars[part->car].now, 0));
    static_geometry_place(statics, train->model.lever_info, place_lever(train));
    train->unplaced = false;
    train->unpublished = true;
}

// Notes the point of the train that is nearest to `eye`, and returns its distance.
static float find_nearest(const train *train, vec3s eye) {
    float least = FLT_MAX;
    for (int i = 0; i < train->model.car_count; i++) {
        rigid_transform at = train->cars[i].shown;
        const aabb *bounds = &train->model.cars[i].bounds;
        float along = glm_clamp(spatial_apply(spatial_invert(at), eye).x, bounds->low.x, bounds->high.x);
        vec3s point = spatial_apply(at, spatial_vector(along, bounds->low.y, 0));
        if (glms_vec3_distance(point, eye) < least) {
            least = glms_vec3_distance(point, eye);
            train->state->nearest = vec_out(point);
        }
    }
    return least;
}

static void move(gate *gate, sb_object object, rigid_transform at) {
    rigid_transform has = spatial_from_pose(sb_object_get_info(gate->world, object)->pose);
    if (glms_vec3_distance(has.position, at.position) >= 2e-4f ||
        glms_vec3_norm(spatial_turn_between(has.rotation, at.rotation)) >= 3e-4f)
        gate_move(gate, object, spatial_to_rounded_pose(at));
}

void train_publish(train *train, gate *gate, vec3s eye, double seconds, float ahead) {
    const train_model *model = &train->model;
    if (model->car_count == 0)
        return;
    for (int i = 0; i < model->car_count; i++)
        train->cars[i].shift = glms_vec3_zero();
    train->state->speed =
        glms_vec3_distance(train->cars[0].now.position, train->cars[0].before.position) * PHYSICS_RATE;
    train->pending_poses += seconds * fmin(fmax(POSE_REACH / find_nearest(train, eye), MIN_POSES), MAX_POSES);
    if (train->pending_poses < 1 || !train->unpublished)
        return;
    train->pending_poses = fmin(train->pending_poses - 1, 0.75);
    train->unpublished = false;
    for (int i = 0; i < model->car_count; i++) {
        train_motion *car = &train->cars[i];
        rigid_transform shown = place_car(train, i, ahead);
        car->shift = glms_vec3_sub(shown.position, car->shown.position);
        car->shown = shown;
    }
    if (train->follows)
        return;
    move(gate, model->lever, place_lever(train));
    for (const train_part *part = model->parts; part < model->parts + model->part_count; part++)
        move(gate, part->object, place_part(train, part, train->cars[part->car].shown, ahead));
}

void train_follow(train *train, const sb_world *world, vec3s eye, double seconds) {
    if (train->model.car_count == 0)
        return;
    vec3s before = train->cars[0].shown.position;
    for (int i = 0; i < train->model.car_count; i++) {
        train->cars[i].shown = spatial_from_pose(sb_object_get_info(world, train->model.cars[i].object)->pose);
        train->cars[i].shift = glms_vec3_zero();
    }
    find_nearest(train, eye);
    // A recording has fewer poses than the display has frames, so the speed is a mean over about half a second.
    float run = fminf(glms_vec3_distance(before, train->cars[0].shown.position), 2);
    train->state->speed = train->state->speed * expf(-2 * (float)seconds) + 2 * run;
}

const train_part *train_find(const train *train, sb_object object) {
    for (int i = 0; i < train->model.part_count; i++)
        if (train->model.parts[i].object.id == object.id)
            return &train->model.parts[i];
    return NULL;
}

physics_control train_target(const train *train, vec3s eye, vec3s look, const sb_hit *seen) {
    const sb_object_info *lever = train->model.lever_info;
    if (!lever)
        return PHYSICS_CONTROL_NONE;
    vec3s middle =
        spatial_apply(spatial_from_pose(lever->pose), glms_vec3_center(vec_in(lever->low), vec_in(lever->high)));
    float depth = glms_vec3_dot(glms_vec3_sub(middle, eye), look);
    float clear = seen->object.id ? seen->distance + LEVER_RADIUS : PHYSICS_REACH;
    if (seen->object.id == train->model.lever.id ||
        (depth > 0 && depth < clear && glms_vec3_distance(vec_along(eye, look, depth), middle) < LEVER_RADIUS))
        return PHYSICS_CONTROL_LEVER;
    const train_part *part = train_find(train, seen->object);
    return part && part->slide != 0 && train->phase == TRAIN_PARKED ? PHYSICS_CONTROL_DOORS : PHYSICS_CONTROL_NONE;
}

const char *train_use(train *train, physics_control control) {
    if (train->model.error_text[0])
        return train->model.error_text;
    if (train->phase != TRAIN_PARKED)
        return "The train is on its way, and will come back here";
    if (control == PHYSICS_CONTROL_DOORS) {
        train->doors_seconds = train->opening ? 0 : INFINITY;
        return NULL;
    }
    train->phase = TRAIN_BOARDING;
    train->seconds = 0;
    train->doors_seconds = train->opening ? LAST_CALL : 0;
    train->state->busy = true;
    return NULL;
}
