#include "cli/motion.h"

#include "cli/console.h"

#include <cglm/struct.h>
#include <stdlib.h>

#define LONGEST_GAP 0.55 // seconds; between poses that are further apart, the object stood still

typedef struct motion_key {
    uint32_t object; // its index
    size_t order;
    double time;
    sb_pose pose;
} motion_key;

typedef struct reader {
    motion *motion;
    const sb_world *world;
    double latest;
} reader;

static void note_event(void *user, const sb_event *event) {
    reader *reader = user;
    motion *motion = reader->motion;
    reader->latest = fmax(reader->latest, event->time);
    const sb_object_info *object = event->op == SB_OP_MOVE ? sb_object_get_info(reader->world, event->object) : NULL;
    if (!object || !object->in_level)
        return;
    motion->keys[motion->count] = (motion_key){object->index, motion->count, reader->latest, event->pose};
    motion->count++;
}

static int by_object(const void *first, const void *second) {
    const motion_key *a = first, *b = second;
    return a->object != b->object ? (a->object < b->object ? -1 : 1) : (a->order > b->order) - (a->order < b->order);
}

bool motion_read(motion *motion, session *session) {
    *motion = (struct motion){.keys = calloc(sb_replay_get_info(session->replay)->events + 1, sizeof *motion->keys)};
    if (!motion->keys) {
        console_say("out of memory");
        return false;
    }
    if (!session_listen_again(session, note_event, &(reader){motion, session->world, 0}))
        return false;
    qsort(motion->keys, motion->count, sizeof *motion->keys, by_object);
    return true;
}

static sb_pose between(const sb_pose *from, const sb_pose *to, float share) {
    sb_vec3 a = from->position, b = to->position;
    sb_quat p = from->rotation, q = to->rotation;
    versors turn = glms_quat_nlerp(glms_quat_init(p.x, p.y, p.z, p.w), glms_quat_init(q.x, q.y, q.z, q.w), share);
    return (sb_pose){{glm_lerp(a.x, b.x, share), glm_lerp(a.y, b.y, share), glm_lerp(a.z, b.z, share)},
                     {turn.x, turn.y, turn.z, turn.w}};
}

static bool move_all(const motion *motion, session *session, double time, bool back) {
    for (size_t i = 0; i + 1 < motion->count; i++) {
        const motion_key *from = &motion->keys[i], *to = from + 1;
        if (from->object != to->object || time <= from->time || time >= to->time || to->time - from->time > LONGEST_GAP)
            continue;
        sb_event move = sb_make_event(SB_OP_MOVE);
        move.time = sb_world_get_info(session->world)->time;
        move.relayed = true; // it is part of the replay, and must not renew the rests
        move.object = sb_object_at(session->world, from->object);
        move.pose =
            back ? from->pose : between(&from->pose, &to->pose, (float)((time - from->time) / (to->time - from->time)));
        if (move.object.id && !session_check(session, sb_apply(session->world, &move, &session->error)))
            return false;
    }
    return true;
}

bool motion_place(const motion *motion, session *session, double time) {
    return move_all(motion, session, time, false);
}

bool motion_put_back(const motion *motion, session *session, double time) {
    return move_all(motion, session, time, true);
}

void motion_free(motion *motion) {
    free(motion->keys);
}
