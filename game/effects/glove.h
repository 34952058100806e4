// A gloved right hand, built at start-up as a smooth skin round its bones.
//
// It grips the Y axis, with its palm towards +X and its thumb towards +Z, where the player is. Metres.
#pragma once

#include "effects/can_mesh.h"

typedef enum glove_pose {
    GLOVE_ON_CAN,    // with the valve at the origin, and the forefinger on the cap
    GLOVE_ON_HANDLE, // a fist whose top is at the origin
    GLOVE_POSES,
} glove_pose;

// False if memory ran out.
bool glove_build(can_mesh *mesh, glove_pose pose);
// Where the glove ends, and a point further up the forearm.
void glove_find_wrist(glove_pose pose, vec3s *wrist, vec3s *forearm);
