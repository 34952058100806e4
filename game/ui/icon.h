// Small line drawings, each written as a string.
//
// An icon is 24 units square, from the top left. "M x y" starts a line, and each "x y" after it draws on to that point.
// "O x y radius" draws a ring, and "D x y radius" a disc. So "M 4 12 20 12 O 12 12 3" is a ring on a level line.
#pragma once

#include "ui/draw.h"

#define ICON_LOCK "M 5 11 19 11 19 22 5 22 5 11 M 8 11 8 6 10 3 14 3 16 6 16 11 D 12 16.5 2"
#define ICON_FOLDER "M 2 4 9 4 11 7 22 7 22 20 2 20 2 4"
#define ICON_FRAME "M 3 9 3 3 9 3 M 15 3 21 3 21 9 M 21 15 21 21 15 21 M 9 21 3 21 3 15 D 12 12 3"

// `area` is square. Drawing stops at anything in the string that is not as above.
void icon_draw(draw *draw, rect area, const char *icon, rgba color);
