// Carrying a prop. Motors of limited strength pull it to its place before the eye, so a wall always wins.
#pragma once

#include "physics/character_controller.h"

typedef struct carry {
    prop *prop; // NULL: nothing is carried
    dJointID pull, twist;
    vec3s look;       // a unit vector
    versors heading;  // the turn about the vertical from -Z to the look
    versors rotation; // the prop's, relative to the heading
    float distance;   // from the eye to its centre
} carry;

void carry_init(carry *carry, dWorldID dynamics);
// A vector that is zero or not finite is ignored.
void carry_look(carry *carry, vec3s look);

void carry_begin(carry *carry, prop *prop, vec3s eye);
// These need a carried prop.
void carry_turn(carry *carry, float yaw, float pitch);
void carry_push(carry *carry, float metres);
// Lets go, and leaves the prop awake or frozen.
void carry_end(carry *carry, prop_mode mode);
void carry_throw(carry *carry, const character_controller *character);
// Sets the motors for the next step, or drops a prop that is stuck far behind.
void carry_step(carry *carry, const character_controller *character);
