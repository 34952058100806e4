#include "play/hand.h"

#include "base/basics.h"

#define SHORTEST_PRESS 0.08 // seconds
#define DEPTH_JUMP 0.08f    // metres off the new surface's plane at which the last point counts as another surface
#define CATCH_UP 16.0f      // a second
#define ARM_SPEED 1.0f      // metres a second, at which a real can draws a solid line
#define MOST_FLOW 5.0f
#define FIRST_SWATCH 4 // turquoise, which stands out on brick
#define SPLAT_GAP 1.0f
#define SPLAT_ANGLE 22.0f

const sb_color hand_palette[HAND_SWATCHES] = {0xe8262d, 0xff7a1a, 0xffd21f, 0x62d02c, 0x12c4c0,
                                              0x1f6fe8, 0x8a3fe0, 0xff4fa3, 0xf6f4ee, 0x121214};
const char *const hand_cap_names[HAND_CAPS] = {"Skinny", "Medium", "Fat", "Fan"};
const char *const hand_finish_names[HAND_FINISHES] = {"Matte", "Gloss", "Chrome", "Gold", "Buff"};

hand hand_make(void) {
    hand hand = {.grip = sb_make_grip(), .gap = 0.25f, .pressure = 1};
    hand.grip.color = hand_palette[FIRST_SWATCH];
    hand.grip.cap = SB_CAP_FAT;
    return hand;
}

void hand_move_can(hand *hand, float notches) {
    hand->gap = glm_clamp(hand->gap * powf(0.87f, notches), HAND_MIN_GAP, HAND_MAX_GAP);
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
    bool leapt = change < -hand->lag;
    hand->lag = hand->grip.pressure > 0 ? fmaxf(0, hand->lag * expf(-CATCH_UP * seconds) + change) : 0;
    hand->target = target;
    hand->depth = depth;
    return leapt;
}

static bool is_clear(const sb_world *world, vec3s from, vec3s to) {
    vec3s way = glms_vec3_sub(to, from);
    return !sb_raycast(world, vec_out(from), vec_out(way), glms_vec3_norm(way) * 0.98f, (sb_object){0}).object.id;
}

static void place_nozzle(hand *hand, const sb_world *world, const camera *camera, const sight *sight) {
    float gap = fminf(hand->gap * hand->grip.scale + hand->lag, hand->depth * 0.9f);
    vec3s aim = sight->dir;
    if (!camera->orbit) {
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
    return glm_clamp(sqrtf(across / (fmaxf(facing, 0.3f) * seconds * ARM_SPEED * hand->grip.scale)), 1, MOST_FLOW);
}

sb_result hand_spray(hand *hand, sb_can *can, const sb_world *world, const camera *camera, const sight *sight,
                     float press, double *time, sb_error *error) {
    sb_grip *grip = &hand->grip;
    bool was_down = grip->pressure > 0, down = press > 0;
    if (down && !was_down) {
        hand->pressed_at = *time;
        grip->flow = 1;
    }

    grip->scale = camera_scale(camera);
    vec3s last_target = hand->target;
    float seconds = (float)fmax(0, *time - grip->time);
    bool leapt = follow_surface(hand, world, sight, seconds);
    // The can uses the previous grip's flow for the path that follows it. The speed along that path is known only now,
    // so the previous grip is given again with the right flow.
    if (was_down && seconds > 0) {
        grip->flow = flow_for(hand, sight, last_target, seconds);
        RETURN_IF_FAILED(sb_can_update(can, grip, error));
    }
    place_nozzle(hand, world, camera, sight);
    // The nozzle jumps in zero time, because the path to its new place may lead through the nearer object.
    if (was_down && leapt)
        RETURN_IF_FAILED(sb_can_update(can, grip, error));
    grip->time = *time;
    if (down != was_down)
        RETURN_IF_FAILED(sb_can_update(can, grip, error));
    if (was_down && !down)
        grip->time = *time = fmax(*time, hand->pressed_at + SHORTEST_PRESS);
    grip->pressure = press * hand->pressure;
    return sb_can_update(can, grip, error);
}

sb_result hand_shift(hand *hand, sb_can *can, vec3s shift, sb_error *error) {
    hand->target = glms_vec3_add(hand->target, shift);
    hand->grip.nozzle = vec_out(glms_vec3_add(vec_in(hand->grip.nozzle), shift));
    return hand->grip.pressure > 0 ? sb_can_update(can, &hand->grip, error) : SB_OK;
}

void hand_dry(hand *hand, sb_can *can) {
    hand->grip.pressure = 0;
    sb_can_dry(can);
}

sb_event hand_splat(const hand *hand, const sight *sight, uint32_t seed) {
    float scale = hand->grip.scale, gap = fminf(SPLAT_GAP * scale, hand->depth);
    sb_event splat = sb_make_event(SB_OP_SPLAT);
    splat.from = vec_out(vec_along(sight->from, sight->dir, hand->depth - gap));
    splat.dir = vec_out(sight->dir);
    splat.angle = SPLAT_ANGLE * sqrtf(hand->gap / 0.25f);
    splat.range *= scale;
    splat.seed = seed;
    splat.color = hand->random_splats ? sb_random_color(seed) : hand->grip.color;
    splat.finish = hand->grip.finish;
    return splat;
}
