// What a train does to the player and the props: it carries those that are aboard, and pushes the rest off its track.
//
// A wedge runs ahead of each moving car, so whatever is in the way is beside the track before the car is there.
#pragma once

#include "physics/character_controller.h"
#include "physics/train.h"

// Call it after each train_step.
void train_contact_step(const train *train, character_controller *character, solver *solver);
train_presence train_contact_presence(const train *train, const character_controller *character);
// The eye of a player aboard, moved to where the world has their car. Any other eye is returned as it is.
vec3s train_contact_eye(const train *train, const character_controller *character, vec3s eye);
