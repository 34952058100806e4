// Putting the viewfinder where it shows a subject well. Each call takes the frame's aspect, or 0 to have the frame fit
// the subject, and leaves the exposure and the blur as they are.
#pragma once

#include "common/piece.h"
#include "play/viewfinder.h"

// From a place where a photographer could be: straight on if there is room, or else with a wider lens, or from an angle
// on the side of `viewer`.
void framing_piece(viewfinder *finder, const sb_world *world, const piece *piece, vec3s viewer, float aspect);
// Straight on, through whatever is in the way.
void framing_piece_flat(viewfinder *finder, const piece *piece, float aspect);
// Every object, as it is posed now, seen along a unit direction.
void framing_model(viewfinder *finder, const sb_world *world, vec3s forward, float aspect);
// What the player sees.
void framing_player(viewfinder *finder, const sb_world *world, const camera *player, float aspect);
