// The photo mode: a screen on which the scene holds still, and a viewfinder frames photos and videos of it.
#pragma once

#include "app/state.h"

extern const binding photo_mode_bindings[];

// Call it every frame, once the frame's command has run. It moves the viewfinder, takes a photo that has been asked
// for, and tidies up once the screen has been left.
void photo_mode_update(game *game, float seconds);
// The preset that the viewfinder is drawn with, which is that of the file.
sb_quality photo_mode_quality(const game *game);
// These two take the place of the scene and of a panel.
void photo_mode_draw_scene(game *game, float scale);
command photo_mode_draw_panel(game *game, command navigation);
// For when the painting is about to close.
void photo_mode_close(game *game);
