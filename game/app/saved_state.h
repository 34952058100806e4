// What the game keeps between runs besides the paint and the settings. The player's own state is the can, the slots and
// the recent folders. A painting's state is where the player stood, the layer, the sketch and the stencil's place.
#pragma once

#include "app/state.h"

// Errors become notices.
void saved_state_load_player(game *game);
// Call it when a painting has been opened.
void saved_state_load_painting(game *game);
// Writes whichever of the two has changed.
void saved_state_save(game *game);
