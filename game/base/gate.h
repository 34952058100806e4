// The one way in which the game changes a world's painting: every event, spray, replay and reset goes through here.
// A call that returns a bool turns its failure into a notice.
#pragma once

#include "base/notices.h"

#include <spraybake/spraybake.h>

typedef struct gate {
    sb_world *world;
    sb_can *can;
    notices *notices;
    double time;     // the painting's clock, which events are stamped with
    uint32_t author; // the player's. A guest keeps theirs in their own copy of the painting
    // These are all zero while the player paints alone.
    bool shared;
    uint32_t last_image; // the highest of this author's picture numbers that is in use
    sb_result (*check)(const sb_event *event, uint32_t author, sb_error *error); // refuses what the server would
} gate;

// While the player paints together, the server has chosen the author, and this does nothing.
void gate_set_author(gate *gate, uint32_t author);

bool gate_apply(gate *gate, sb_event event);
bool gate_move(gate *gate, sb_object object, sb_pose pose);
// A number for a new picture.
uint32_t gate_new_image(gate *gate);
// Moves the can to the grip. The engine applies the strokes, rays and drips that follow from that.
bool gate_spray(gate *gate, const sb_grip *grip);
// Ends the can's stroke, and stops its drips.
void gate_dry(gate *gate);
// Passes on the poses that the world holds back until paint comes near, so that a recording ends as the scene stands.
bool gate_flush_poses(gate *gate);

// Notes where the model has each object, so that paint follows its part when the model is edited.
bool gate_record_rests(gate *gate);

// Forgets every event.
void gate_reset(gate *gate);
// Brings the world to a time in a recording, skipping the events that no longer fit the scene.
sb_result gate_seek(gate *gate, sb_replay *replay, double time, sb_error *error);
