#include "session/clip_player.h"

#include "base/basics.h"

#define MIN_STEP (1.0f / 30) // seconds
#define MAX_STEPS 100.0f     // through a long clip

static bool is_still(const clip_player *player) {
    return player->chosen == CLIP_PLAYER_DEFAULT && !player->place;
}

// A place cannot play two clips that drive the same node, so the first one wins.
static bool is_current(const clip_player *player, int clip) {
    if (player->chosen != CLIP_PLAYER_DEFAULT)
        return clip == player->chosen;
    return player->place && !sb_clip_at(player->level->world, (uint32_t)clip).alternative;
}

// A time equal to the duration does not wrap, so that the player can scrub to the last frame.
static float wrapped(double time, float duration) {
    return (float)(time <= duration ? time : duration > 0 ? fmod(time, duration) : 0);
}

static void pose(clip_player *player) {
    for (int clip = 0; clip < player->count; clip++) {
        if (!is_current(player, clip))
            continue;
        sb_event event = sb_make_event(SB_OP_ANIMATE);
        event.clip = (uint32_t)clip;
        event.at = wrapped(player->time, sb_clip_at(player->level->world, event.clip).duration);
        event.partial = player->place ? SB_ON : SB_KEEP;
        player->playing &= gate_apply(&player->level->gate, event);
    }
}

static void restore_still_pose(clip_player *player) {
    const sb_world *world = player->level->world;
    for (uint32_t i = 0; i < sb_object_count(world); i++) {
        sb_event bend = sb_make_event(SB_OP_BEND);
        bend.object = sb_object_at(world, i);
        const sb_object_info *info = sb_object_get_info(world, bend.object);
        if (!info)
            continue;
        const sb_pose *start = &player->level->start_poses[i];
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a needless move does no harm.
        if (!info->prop && memcmp(start, &info->pose, sizeof *start) != 0)
            gate_move(&player->level->gate, bend.object, *start);
        if (sb_object_get_bent_geometry(world, bend.object) != info->geometry)
            gate_apply(&player->level->gate, bend);
    }
}

void clip_player_start(clip_player *player, const painting *painting, bool place) {
    int count = (int)sb_clip_count(painting->world);
    *player = (clip_player){painting->level, count, CLIP_PLAYER_DEFAULT, 0, place && count > 0, place};
    if (!place && painting->last_clip.posed) {
        player->chosen = (int)painting->last_clip.clip;
        player->time = fminf(painting->last_clip.at, clip_player_duration(player));
    }
}

void clip_player_update(clip_player *player, float seconds) {
    if (!player->playing)
        return;
    player->time += seconds;
    pose(player);
}

void clip_player_choose(clip_player *player, int clip) {
    player->chosen = clip;
    player->time = 0;
    player->playing &= !is_still(player);
    (is_still(player) ? restore_still_pose : pose)(player);
}

void clip_player_cycle(clip_player *player, int step) {
    clip_player_choose(player, cycle(player->chosen + 1, step, player->count + 1) - 1);
}

static void leave_still_pose(clip_player *player) {
    if (is_still(player))
        clip_player_choose(player, 0);
}

void clip_player_toggle_pause(clip_player *player) {
    leave_still_pose(player);
    player->playing = !player->playing;
}

void clip_player_seek(clip_player *player, float share) {
    leave_still_pose(player);
    player->playing = false;
    player->time = glm_clamp_zo(share) * clip_player_duration(player);
    pose(player);
}

void clip_player_step(clip_player *player, int steps) {
    leave_still_pose(player);
    float duration = clip_player_duration(player), step = fmaxf(MIN_STEP, duration / MAX_STEPS);
    float share = duration > 0 ? (clip_player_position(player) + (float)steps * step) / duration : 0;
    clip_player_seek(player, share - floorf(share));
}

path clip_player_name(const clip_player *player, int clip) {
    if (clip == CLIP_PLAYER_DEFAULT)
        return path_format("%s", player->place ? "All clips" : "Still pose");
    const char *name = sb_clip_at(player->level->world, (uint32_t)clip).name;
    return *name ? path_format("%s", name) : path_format("Clip %d", clip);
}

float clip_player_duration(const clip_player *player) {
    float longest = 0;
    for (int clip = 0; clip < player->count; clip++)
        if (is_current(player, clip))
            longest = fmaxf(longest, sb_clip_at(player->level->world, (uint32_t)clip).duration);
    return longest;
}

float clip_player_position(const clip_player *player) {
    return wrapped(player->time, clip_player_duration(player));
}
