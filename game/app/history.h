// Undo, redo and clearing, each of which says what it did.
#pragma once

#include "app/game.h"

void history_undo_or_redo(game *game, bool undo);
// Clears the object in sight. If the piece goes on over other objects, the next call clears those.
void history_clear_object(game *game);
void history_clear_all(game *game);
