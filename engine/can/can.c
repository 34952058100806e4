// The can: from a hand's path to evenly spaced rays.
#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "can/caps.h"
#include "can/drips.h"
#include "can/roller.h"

#define SPACING 0.22f    // between rays, in radii of the cone's narrow side
#define PEN_SPACING 0.5f // the same for a marker or a mop, whose film is thick enough to hide the beat
#define LEAST_RAYS_A_SECOND 50
#define MOST_RAYS_A_SECOND 6000
#define SHORTEST_PUFF 0.03 // seconds
#define LONGEST_STEP 1.0   // seconds; a longer gap between grips is a stall, and is not sprayed in full

struct sb_can {
    outlet outlet;
    sb_grip last;
    double stroke_start;
    float pending;  // seconds at full pressure and a flow of 1 that no ray has carried yet
    float progress; // towards the next ray, 0 to 1
    drips drips;
    roller roller;
};

sb_result sb_can_create(sb_world *world, sb_can **can, sb_error *error) {
    if (!world || !can)
        return error_set(error, SB_ERROR_ARGUMENT, "a can needs a world and a place for its handle");
    *can = memory_calloc(1, sizeof **can);
    if (!*can)
        return error_memory(error);
    (*can)->outlet.world = world;
    return SB_OK;
}

void sb_can_destroy(sb_can *can) {
    memory_free(can);
}

void sb_can_listen(sb_can *can, sb_listener *listener, void *user) {
    if (can)
        can->outlet.listener = listener, can->outlet.user = user;
}

void sb_can_dry(sb_can *can) {
    if (can)
        *can = (sb_can){.outlet = can->outlet};
}

static float distance_to_surface(const sb_can *can, const sb_grip *grip) {
    sb_hit hit = sb_raycast(can->outlet.world, grip->nozzle, grip->aim, grip->scale, grip->ignore);
    return hit.object.id ? fmaxf(hit.distance, 0.02f * grip->scale) : grip->scale;
}

// The can as it was held at `from`, carried this share of the way to `to`.
static sb_grip between(const sb_grip *from, const sb_grip *to, float share) {
    sb_grip grip = *from;
    vec3s aim = glms_vec3_lerp(v3_in(from->aim), v3_in(to->aim), share);
    grip.time += (to->time - from->time) * share;
    grip.nozzle = v3_out(glms_vec3_lerp(v3_in(from->nozzle), v3_in(to->nozzle), share));
    grip.aim = glms_vec3_norm2(aim) > 1e-6f ? v3_out(aim) : to->aim;
    grip.roll += remainderf(to->roll - from->roll, 180) * share;
    if (to->pressure > 0)
        grip.pressure = glm_lerp(from->pressure, to->pressure, share);
    return grip;
}

static bool has_nap(const sb_grip *grip) {
    return grip->cap == SB_CAP_ROLLER && grip->nap > 0;
}

static sb_result emit_ray(sb_can *can, const sb_grip *grip, sb_error *error) {
    if (can->pending <= 0)
        return SB_OK;
    float distance = distance_to_surface(can, grip);
    sb_event ray = caps_ray(grip, distance);
    float seconds = can->pending, wanted = ray.amount *= seconds / (grip->pressure * grip->flow);
    can->pending = 0;
    if (has_nap(grip))
        return roller_lay(&can->roller, &can->outlet, grip, &ray, distance, error);
    TRY(outlet_emit(&can->outlet, &ray, grip->scale, error));
    can->pending =
        wanted > 0 ? seconds * (1 - ray.amount / wanted) : 0; // the next ray makes up for this one's rounding
    if (grip->drips && grip->cap == SB_CAP_MOP)
        drips_shed(&can->drips, can->outlet.world, &ray, grip->scale);
    else if (grip->drips && !sb_cap_touches(grip->cap))
        drips_wet(&can->drips, can->outlet.world, &ray, grip->scale);
    return SB_OK;
}

// How many rays keep the line from `from` to `to` unbroken.
static float rays_needed(const sb_can *can, const sb_grip *from, const sb_grip *to, float seconds) {
    sb_event ray = caps_ray(from, 0);
    vec3s aim = v3_in(from->aim), moved = glms_vec3_sub(v3_in(to->nozzle), v3_in(from->nozzle));
    float distance = fminf(distance_to_surface(can, from), distance_to_surface(can, to));
    vec3s turned = glms_vec3_sub(v3_in(to->aim), aim);
    vec3s aside = v3_step(turned, v3_step(moved, aim, -glms_vec3_dot(moved, aim)), 1 / distance);
    float spacing = (from->cap > SB_CAP_ROLLER ? PEN_SPACING : SPACING) * tanf(glm_rad(ray.angle)) * (1 - ray.fan);
    float rays = glms_vec3_norm(aside) / (has_nap(from) ? ROLLER_SPACING * from->scale / distance : spacing);
    // The ends of a roller that turns go further than its middle.
    float swept = fabsf(glm_rad(remainderf(to->roll - from->roll, 180))) * distance * tanf(glm_rad(ray.angle));
    rays += has_nap(from) ? swept / (ROLLER_SPACING * from->scale) : 0;
    return fminf(fmaxf(rays, seconds * LEAST_RAYS_A_SECOND), seconds * MOST_RAYS_A_SECOND);
}

// Paint accumulates in `pending` as time passes. Rays are evenly spaced along the path, and each takes all of it.
static sb_result sweep(sb_can *can, const sb_grip *from, const sb_grip *to, sb_error *error) {
    float seconds = (float)fmin(to->time - from->time, LONGEST_STEP), rays = rays_needed(can, from, to, seconds);
    for (float done = 0; done < 1 && rays > 0;) {
        float due = done + (1 - can->progress) / rays, reached = fminf(due, 1);
        can->pending += seconds * (reached - done) * from->flow * between(from, to, (done + reached) / 2).pressure;
        can->progress = due <= 1 ? 0 : can->progress + (reached - done) * rays;
        done = reached;
        sb_grip grip = between(from, to, done);
        if (due <= 1)
            TRY(emit_ray(can, &grip, error));
    }
    if (to->pressure > 0)
        return SB_OK;
    sb_grip last = between(from, to, 1);
    can->pending += last.pressure * last.flow * (float)fmax(SHORTEST_PUFF - (to->time - can->stroke_start), 0);
    return emit_ray(can, &last, error);
}

static sb_result start_stroke(sb_can *can, uint32_t author, double time, sb_error *error) {
    sb_event stroke = sb_make_event(SB_OP_STROKE);
    stroke.author = author;
    stroke.time = can->stroke_start = time;
    can->pending = 0;
    can->progress = 0.8f;
    can->roller = (roller){0};
    can->outlet.seed = (uint32_t)(hash_mix(sb_world_get_info(can->outlet.world)->rays, (uint64_t)(time * 1000)) >> 40);
    return outlet_emit(&can->outlet, &stroke, 1, error);
}

static sb_result check_grip(const sb_grip *grip, sb_error *error) {
    if (!v3_finite(v3_in(grip->nozzle)) || !v3_finite(v3_in(grip->aim)) || !isfinite(grip->roll) ||
        glms_vec3_max(glms_vec3_abs(v3_in(grip->aim))) == 0)
        return error_set(error, SB_ERROR_ARGUMENT, "a grip needs a finite nozzle, roll and aim, and an aim not zero");
    if (!(grip->pressure >= 0 && grip->pressure <= 1))
        return error_set(error, SB_ERROR_ARGUMENT, "pressure: %g is not from 0 to 1", grip->pressure);
    if (!(grip->flow > 0 && grip->flow <= 100))
        return error_set(error, SB_ERROR_ARGUMENT, "flow: %g is not above 0 and up to 100", grip->flow);
    if (!(grip->nap >= 0 && grip->nap <= 1))
        return error_set(error, SB_ERROR_ARGUMENT, "nap: %g is not from 0 to 1", grip->nap);
    if (!(grip->scale >= 1e-6f && grip->scale <= 1e9f))
        return error_set(error, SB_ERROR_ARGUMENT, "scale: %g is not from 1e-6 to 1e9", grip->scale);
    if (!(grip->time >= 0 && grip->time <= 1e15))
        return error_set(error, SB_ERROR_ARGUMENT, "time: %g is not from 0 to 1e15", grip->time);
    if (grip->cap > SB_CAP_MOP || grip->finish > SB_FINISH_BUFF || grip->color > 0xffffff)
        return error_set(error, SB_ERROR_ARGUMENT, "the cap, the finish or the colour is out of range");
    if (grip->layer >= SB_MAX_LAYERS)
        return error_set(error, SB_ERROR_ARGUMENT, "layer: %u is not below %d", grip->layer, SB_MAX_LAYERS);
    return SB_OK;
}

sb_result sb_can_update(sb_can *can, const sb_grip *given, sb_error *error) {
    if (!can)
        return error_set(error, SB_ERROR_ARGUMENT, "there is no can");
    TRY(error_check_def(given, error));
    sb_grip grip = *given, last = can->last;
    TRY(check_grip(&grip, error));
    if (grip.time < last.time)
        return error_set(error, SB_ERROR_ARGUMENT, "time: %g is before the last grip's %g; dry the can first",
                         grip.time, last.time);
    grip.aim = v3_out(v3_unit(v3_in(grip.aim)));
    can->last = grip;
    if (last.pressure > 0)
        TRY(sweep(can, &last, &grip, error));
    TRY(drips_run(&can->drips, &can->outlet, grip.time, error));
    return grip.pressure > 0 && last.pressure == 0 ? start_stroke(can, grip.author, grip.time, error) : SB_OK;
}
