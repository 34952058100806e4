#include "base/gate.h"

void gate_set_author(gate *gate, uint32_t author) {
    if (gate->shared)
        return;
    gate->author = author;
    sb_world_set_own_author(gate->world, author);
}

bool gate_apply(gate *gate, sb_event event) {
    event.time = gate->time;
    event.author = gate->author;
    if (gate->check && !NOTICES_TRY(gate->notices, gate->check(&event, gate->author, &cause)))
        return false;
    return NOTICES_TRY(gate->notices, sb_apply(gate->world, &event, &cause));
}

bool gate_move(gate *gate, sb_object object, sb_pose pose) {
    sb_event event = sb_make_event(SB_OP_MOVE);
    event.object = object;
    event.pose = pose;
    return gate_apply(gate, event);
}

uint32_t gate_new_image(gate *gate) {
    return gate->shared ? ++gate->last_image : sb_world_get_info(gate->world)->last_image + 1;
}

bool gate_spray(gate *gate, const sb_grip *grip) {
    sb_grip own = *grip;
    own.author = gate->author;
    return NOTICES_TRY(gate->notices, sb_can_update(gate->can, &own, &cause));
}

void gate_dry(gate *gate) {
    sb_can_dry(gate->can);
}

bool gate_flush_poses(gate *gate) {
    return NOTICES_TRY(gate->notices, sb_flush_poses(gate->world, &cause));
}

bool gate_record_rests(gate *gate) {
    return NOTICES_TRY(gate->notices, sb_record_rests(gate->world, &cause));
}

void gate_reset(gate *gate) {
    sb_reset(gate->world);
}

sb_result gate_seek(gate *gate, sb_replay *replay, double time, sb_error *error) {
    return sb_replay_seek(replay, gate->world, time, true, error);
}
