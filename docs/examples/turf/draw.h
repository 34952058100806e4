// The match's own renderer.
#pragma once

#include "match.h"

// Call it once. The engine's calls leave the state that it sets as it is.
void draw_start(void);
// The arena from above one side, and a bar with the score.
void draw_match(const match *match, int width, int height);
void draw_save_picture(const char *path, int width, int height);
