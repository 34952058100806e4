// The match's meshes, which are all made of boxes. They have no UVs: the engine makes the paint's.
#pragma once

#include <spraybake/spraybake.h>

// A bot faces +Z, and its legs hang from this height.
#define HIP_HEIGHT 0.8f
enum { JOINT_BODY, JOINT_LEFT_LEG, JOINT_RIGHT_LEG, JOINTS };

sb_mesh meshes_add_floor(sb_world *world, float side);
// A cube of 1 m that stands on the origin.
sb_mesh meshes_add_block(sb_world *world);
// It runs along Z, and paint passes between its slats.
sb_mesh meshes_add_fence(sb_world *world, float length);
sb_mesh meshes_add_bot(sb_world *world);
