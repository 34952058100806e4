#include "base/gate.h"

bool gate_apply(gate *gate, sb_event event) {
    sb_error error;
    event.time = gate->time;
    return notices_check(gate->notices, sb_apply(gate->world, &event, &error), &error);
}

bool gate_move(gate *gate, sb_object object, sb_pose pose) {
    sb_event event = sb_make_event(SB_OP_MOVE);
    event.object = object;
    event.pose = pose;
    return gate_apply(gate, event);
}

bool gate_spray(gate *gate, const sb_grip *grip) {
    sb_error error;
    return notices_check(gate->notices, sb_can_update(gate->can, grip, &error), &error);
}

void gate_dry(gate *gate) {
    sb_can_dry(gate->can);
}

bool gate_flush_poses(gate *gate) {
    sb_error error;
    return notices_check(gate->notices, sb_flush_poses(gate->world, &error), &error);
}

void gate_reset(gate *gate) {
    sb_reset(gate->world);
}

sb_result gate_seek(gate *gate, sb_replay *replay, double time, sb_error *error) {
    return sb_replay_seek(replay, gate->world, time, true, error);
}
