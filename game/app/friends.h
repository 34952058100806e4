// The other painters in the scene: how they are seen and heard, and the props and the train that all share.
#pragma once

#include "app/state.h"

// What the others are to see of the player.
protocol_presence friends_describe_player(const game *game);
// Call it every frame, before the physics. True if one of them has moved.
bool friends_update(game *game, float seconds);
void friends_draw_names(const game *game);
