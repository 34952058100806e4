// The pictures that stand for paintings in the gallery.
#pragma once

#include "app/state.h"

// Brings the open painting's up to date.
void thumbnails_save(game *game);
// Has spraybake-cli make one that the gallery lacks. The last such job must have ended.
void thumbnails_start_missing(game *game);
