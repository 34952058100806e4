#include "play/hand.h"

#include "base/basics.h"
#include "common/piece.h"

#define SHORTEST_PRESS 0.08 // seconds
#define DEPTH_JUMP 0.08f    // metres off the new surface's plane at which the last point counts as another surface
#define CATCH_UP 16.0f      // a second
#define ARM_SPEED 1.0f      // metres a second, at which a real can draws a solid line
#define MAX_FLOW 5.0f
#define SHARP_SWING 0.9f // the cosine of a turn of the can within one step
#define USUAL_GAP 0.25f
#define FIRST_COLOR 0x12c4c0 // turquoise, which stands out on brick
#define SPLAT_GAP 1.0f
#define SPLAT_SPAN 0.9f       // a splat's usual width, as a share of its cone's radius
#define FARTHEST_FLARE 0.95f  // metres
#define CHISEL_ANGLE (-40.0f) // degrees, as a right-handed writer holds it
#define SLOW_FRAME 0.25f      // seconds. At twice this, nothing is known of how the hand sped up or stopped
#define MAX_TILT 60.0f        // degrees
#define ROLLER_SWIVEL 0.03f   // metres of travel in which the roller turns across its path

const char *const hand_cap_names[HAND_CAPS] = {"Skinny",    "Medium", "Fat",    "Fan",
                                               "Super-fat", "Roller", "Marker", "Mop"};
const char *const hand_finish_names[HAND_FINISHES] = {"Matte", "Gloss", "Chrome", "Gold", "Buff"};

hand hand_make(void) {
    hand hand = {.grip = sb_make_grip(), .gap = USUAL_GAP, .pressure = 1, .style = 0.8f, .splat_size = 0.36f};
    hand.grip.color = FIRST_COLOR;
    hand.grip.cap = SB_CAP_FAT;
    return hand;
}

// How far along the sight the stencil is, or infinity.
static float stencil_depth(const sb_world_info *info, const sight *sight) {
    if (!info->stencil_image)
        return INFINITY;
    sb_quat turn = info->stencil_pose.rotation;
    vec3s from = vec_turn_back(turn, glms_vec3_sub(sight->from, vec_in(info->stencil_pose.position)));
    vec3s dir = vec_turn_back(turn, sight->dir);
    if (from.z * dir.z >= 0)
        return INFINITY;
    float depth = -from.z / dir.z;
    vec3s on = vec_along(from, dir, depth);
    return fabsf(on.x) <= info->stencil_width / 2 && fabsf(on.y) <= info->stencil_height / 2 ? depth : INFINITY;
}

// Tracks the depth of the surface in sight. Returns true if a nearer surface has come in front of the nozzle.
static bool follow_surface(hand *hand, const sb_world *world, const sight *sight, float seconds) {
    float scale = hand->grip.scale;
    bool hit = sight->hit.object.id;
    float depth = hit ? sight->hit.distance : hand->depth > 0 ? hand->depth : 2 * scale;
    depth = fminf(depth, stencil_depth(sb_world_get_info(world), sight));
    vec3s target = vec_along(sight->from, sight->dir, depth);
    float step = glms_vec3_dot(glms_vec3_sub(target, hand->target), vec_in(sight->hit.normal));
    float change = fabsf(step) > DEPTH_JUMP * scale ? depth - hand->depth : 0;
    bool jumped = change < -hand->lag;
    hand->lag = hand->grip.pressure > 0 ? fmaxf(0, hand->lag * expf(-CATCH_UP * seconds) + change) : 0;
    hand->target = target;
    hand->depth = depth;
    return jumped;
}

static bool is_clear(const sb_world *world, vec3s from, vec3s to) {
    vec3s way = glms_vec3_sub(to, from);
    return !sb_raycast(world, vec_out(from), vec_out(way), glms_vec3_norm(way) * 0.98f, (sb_object){0}).object.id;
}

float hand_swing(hand *hand, const camera *camera, vec3s line, float press, float seconds, float span) {
    // A flare would spray round the edges of a wrapped stencil.
    hand->swings = hand->grip.cap != SB_CAP_ROLLER && !hand->perpendicular;
    vec3s moved = glms_vec3_norm2(hand->smoothed) > 0 ? glms_vec3_sub(line, hand->smoothed) : GLMS_VEC3_ZERO;
    hand->smoothed = line;
    float style = hand->style * (1 - glm_smoothstep(SLOW_FRAME, 2 * SLOW_FRAME, span));
    return swing_step(&hand->swing, press, glms_vec3_divs(moved, glm_rad(camera->fov)), seconds,
                      hand->swings ? style : 0);
}

// The can lies as the pen does, with the screen for the tablet, unless that would take it behind something.
static vec3s tilted_aim(const hand *hand, const sb_world *world, const sight *sight, float gap) {
    vec2s tilt = glms_vec2_clamp(hand->tilt, -MAX_TILT, MAX_TILT);
    vec3s aim = vec_along(sight->dir, sight->right, -tanf(glm_rad(tilt.x)));
    aim = glms_vec3_normalize(vec_along(aim, sight->up, tanf(glm_rad(tilt.y))));
    vec3s normal = vec_in(sight->hit.normal);
    bool same_side = glms_vec3_dot(aim, normal) * glms_vec3_dot(sight->dir, normal) >= 0;
    return same_side && is_clear(world, vec_along(hand->target, aim, -gap), hand->target) ? aim : sight->dir;
}

static void place_nozzle(hand *hand, const sb_world *world, const camera *camera, const sight *sight) {
    bool touches = sb_cap_touches(hand->grip.cap);
    float swung = fminf(hand->gap * (hand->swings ? swing_width(&hand->swing, touches) : 1), FARTHEST_FLARE);
    float gap = fminf(swung * hand->grip.scale + (touches ? 0 : hand->lag), hand->depth * 0.9f);
    vec3s aim = sight->dir;
    if ((hand->perpendicular || touches) && sight->hit.object.id) {
        // A roller or a pen, too, is pressed flat to the wall, however the player looks at it.
        vec3s normal = vec_in(piece_wall_normal(world, vec_out(sight->from), sight->hit,
                                                (hand->perpendicular ? 0.01f : 0.1f) * hand->grip.scale));
        if (is_clear(world, vec_along(hand->target, normal, gap), hand->target))
            aim = glms_vec3_negate(normal);
    } else if (glms_vec2_norm2(hand->tilt) > 0) {
        aim = tilted_aim(hand, world, sight, gap);
    } else if (camera->mode == CAMERA_WALKING) {
        // Near a wall the hand comes in towards the eye, or the paint would land at a slant.
        float offset = fminf(hand->depth, 1.2f);
        vec3s wrist = vec_along(vec_along(sight->from, sight->right, 0.14f * offset), sight->up, -0.1f * offset);
        vec3s slanted = glms_vec3_normalize(glms_vec3_sub(hand->target, wrist));
        vec3s nozzle = vec_along(hand->target, slanted, -gap);
        // The eye's own line is always free; the hand's may pass through or behind something.
        if (is_clear(world, sight->from, nozzle) && is_clear(world, nozzle, hand->target))
            aim = slanted;
    }
    hand->grip.aim = vec_out(aim);
    hand->grip.nozzle = vec_out(vec_along(hand->target, aim, -gap));
}

// A mouse sweeps a wall several times faster than an arm. More flow makes up for part of that, so that a brisk line is
// solid and a flick is still light.
static float flow_for(const hand *hand, const sight *sight, vec3s last_target, float seconds) {
    float across = glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(hand->target, last_target), sight->dir));
    float facing = sight->hit.object.id ? fabsf(glms_vec3_dot(sight->dir, vec_in(sight->hit.normal))) : 1;
    return glm_clamp(sqrtf(across / (fmaxf(facing, 0.3f) * seconds * ARM_SPEED * hand->grip.scale)), 1, MAX_FLOW);
}

// The roller's long side turns across the way that it moves, so a stroke in any direction has its full width.
static float roll_for(const hand *hand, vec3s last_target) {
    const sb_grip *grip = &hand->grip;
    if (grip->cap != SB_CAP_ROLLER)
        return hand->fan_angle + (grip->cap == SB_CAP_MARKER ? CHISEL_ANGLE : 0);
    vec3s aim = vec_in(grip->aim), level = vec_level(aim), moved = glms_vec3_sub(hand->target, last_target);
    float across = 90 + glm_deg(atan2f(glms_vec3_dot(moved, glms_vec3_cross(aim, level)), glms_vec3_dot(moved, level)));
    float share = fminf(1, glms_vec3_norm(moved) / (ROLLER_SWIVEL * grip->scale));
    return remainderf(grip->roll + share * remainderf(across - grip->roll, 180), 180);
}

void hand_spray(hand *hand, gate *gate, const camera *camera, const sight *sight, float press) {
    sb_grip *grip = &hand->grip;
    if (hand->swings && hand->swing.cut && grip->pressure > 0) {
        grip->pressure = 0;
        gate_spray(gate, grip);
    }
    bool was_down = grip->pressure > 0, down = press > 0;
    if (down && !was_down) {
        hand->pressed_at = gate->time;
        grip->flow = 1;
    }

    grip->scale = camera_scale(camera);
    grip->nap = hand->style;
    vec3s last_target = hand->target;
    float seconds = (float)fmax(0, gate->time - grip->time);
    bool jumped = follow_surface(hand, gate->world, sight, seconds);
    // The can uses the previous grip's flow for the path that follows it. The speed along that path is known only now,
    // so the previous grip is given again with the right flow.
    if (was_down && seconds > 0) {
        grip->flow = flow_for(hand, sight, last_target, seconds);
        grip->flow *= hand->swings ? swing_flow(&hand->swing, sb_cap_touches(grip->cap)) : 1;
        gate_spray(gate, grip);
    }
    vec3s last_aim = vec_in(grip->aim);
    place_nozzle(hand, gate->world, camera, sight);
    // On its way round to a very different side, the can would spray under the edge of a wrapped stencil.
    jumped |= hand->perpendicular && glms_vec3_dot(last_aim, vec_in(grip->aim)) < SHARP_SWING;
    grip->roll = roll_for(hand, last_target);
    // The nozzle jumps in zero time, because the path to its new place may lead through the nearer object.
    if (was_down && jumped)
        gate_spray(gate, grip);
    grip->time = gate->time;
    if (down != was_down)
        gate_spray(gate, grip);
    if (was_down && !down)
        grip->time = gate->time = fmax(gate->time, hand->pressed_at + SHORTEST_PRESS);
    grip->pressure = press * hand->pressure;
    gate_spray(gate, grip);
}

void hand_shift(hand *hand, gate *gate, vec3s shift) {
    hand->target = glms_vec3_add(hand->target, shift);
    hand->grip.nozzle = vec_out(glms_vec3_add(vec_in(hand->grip.nozzle), shift));
    if (hand->grip.pressure > 0)
        gate_spray(gate, &hand->grip);
}

void hand_dry(hand *hand, gate *gate) {
    hand->grip.pressure = 0;
    hand->dragging_line = false;
    hand->swing = (swing){0};
    gate_dry(gate);
}

float hand_splat_width(const hand *hand) {
    return hand->splat_size * sqrtf(hand->gap / USUAL_GAP);
}

sb_event hand_splat(const hand *hand, const sight *sight, uint32_t seed) {
    float scale = hand->grip.scale, radius = hand_splat_width(hand) * scale / SPLAT_SPAN;
    float gap = fminf(fmaxf(SPLAT_GAP * scale, 1.3f * radius), hand->depth);
    sb_event splat = sb_make_event(SB_OP_SPLAT);
    splat.from = vec_out(vec_along(sight->from, sight->dir, hand->depth - gap));
    splat.dir = vec_out(sight->dir);
    splat.angle = glm_clamp(glm_deg(atan2f(radius, gap)), 1, 60);
    splat.range *= scale;
    splat.seed = seed;
    splat.color = hand->random_splats ? sb_random_color(seed) : hand->grip.color;
    splat.layer = hand->grip.layer;
    splat.finish = hand->grip.finish;
    return splat;
}
